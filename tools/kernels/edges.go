package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func edges() {
	eachHead("carryAVX", func(value Mem, a, b, later, width reg.Register) {
		weight := YMM()
		VBROADCASTSS(value, weight)
		loop("column", width, 8, func(j reg.Register) {
			PREFETCHT0(item(later, j))
			sum := load(item(a, j))
			VFMADD231PS(item(b, j), weight, sum)
			VMOVUPS(sum, item(a, j))
		})
	})
	eachHead("dotsAVX", func(value Mem, a, b, later, width reg.Register) {
		sum := load(number(0))
		loop("column", width, 8, func(j reg.Register) {
			PREFETCHT0(item(later, j))
			VFMADD231PS(item(b, j), load(item(a, j)), sum)
		})
		total(sum, value)
	})
}

// eachHead visits each head of each edge, with its value and its part of the
// rows at the edge's two ends, and that of a later edge's source to prefetch.
// No branch depends on a node's degree.
func eachHead(name string, body func(value Mem, a, b, later, width reg.Register)) {
	routine(name, "values, a, b *float32, to, from *int32, edges, heads, width int")
	values, to, from, heads, width := word("values"), word("to"), word("from"), word("heads"), word("width")
	edges := word("edges")
	loop("edge", edges, 1, func(e reg.Register) {
		row := func(matrix string, nodes, e reg.Register) reg.Register {
			start, node := word(matrix), GP64()
			MOVLQSX(item(nodes, e), node)
			IMULQ(heads, node)
			IMULQ(width, node)
			advance(node, start)
			return start
		}
		ahead := GP64()
		LEAQ(at(e).Offset(16), ahead)
		CMPQ(ahead, edges)
		CMOVQGE(e, ahead)
		a, b, later := row("a", to, e), row("b", from, e), row("b", from, ahead)
		loop("head", heads, 1, func(h reg.Register) {
			body(item(values, h), a, b, later, width)
			advance(width, a, b, later)
		})
		advance(heads, values)
	})
	end()
}
