package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func edges() {
	eachHead("carryAVX", func(value Mem, a, b, width reg.Register) {
		weight := YMM()
		VBROADCASTSS(value, weight)
		loop("column", width, 8, func(j reg.Register) {
			sum := load(item(a, j))
			VFMADD231PS(item(b, j), weight, sum)
			VMOVUPS(sum, item(a, j))
		})
	})
	eachHead("dotsAVX", func(value Mem, a, b, width reg.Register) {
		sum := load(number(0))
		loop("column", width, 8, func(j reg.Register) { VFMADD231PS(item(b, j), load(item(a, j)), sum) })
		total(sum, value)
	})
}

// eachHead visits each head of each edge, with its value and its part of the
// rows at the edge's two ends. No branch depends on a node's degree.
func eachHead(name string, body func(value Mem, a, b, width reg.Register)) {
	routine(name, "values, a, b *float32, to, from *int32, edges, heads, width int")
	values, to, from, heads, width := word("values"), word("to"), word("from"), word("heads"), word("width")
	loop("edge", word("edges"), 1, func(e reg.Register) {
		row := func(matrix string, nodes reg.Register) reg.Register {
			start, node := word(matrix), GP64()
			MOVLQSX(item(nodes, e), node)
			IMULQ(heads, node)
			IMULQ(width, node)
			advance(node, start)
			return start
		}
		a, b := row("a", to), row("b", from)
		loop("head", heads, 1, func(h reg.Register) {
			body(item(values, h), a, b, width)
			advance(width, a, b)
		})
		advance(heads, values)
	})
	end()
}
