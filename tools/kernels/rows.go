package main

import (
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// lookAhead is how many bytes ahead a pass prefetches.
const lookAhead = 4096

func mixes() {
	for _, name := range []string{"mixColumnsAVX", "mixRowsAVX"} {
		routine(name, "dst, a, b, p, q, r *float32, rows, cols int")
		dst, a, b, cols := word("dst"), word("a"), word("b"), word("cols")
		factors := []reg.Register{word("p"), word("q"), word("r")}
		loop("row", word("rows"), 1, func(i reg.Register) {
			loop("column", cols, 8, func(j reg.Register) {
				f := []reg.VecVirtual{YMM(), YMM(), YMM()}
				for n, factor := range factors {
					if name == "mixRowsAVX" {
						VBROADCASTSS(item(factor, i), f[n])
					} else {
						VMOVUPS(item(factor, j), f[n])
					}
				}
				PREFETCHT0(item(dst, j).Offset(lookAhead))
				PREFETCHT0(item(b, j).Offset(lookAhead))
				VFMADD231PS(item(a, j), f[0], f[2])
				VFMADD231PS(item(b, j), f[1], f[2])
				VMOVUPS(f[2], item(dst, j))
			})
			advance(cols, dst, a, b)
		})
		end()
	}
}

func sums() {
	const parameters = "sum, dot, a, b *float32, rows, cols int"
	accumulate := func(a, b operand.Mem, sum, dot reg.VecVirtual) {
		v := YMM()
		PREFETCHT0(a.Offset(lookAhead))
		VMOVUPS(a, v)
		VADDPS(v, sum, sum)
		VFMADD231PS(b, v, dot)
	}

	routine("sumColumnsAVX", parameters)
	sum, dot, a, b, cols := word("sum"), word("dot"), word("a"), word("b"), word("cols")
	loop("row", word("rows"), 1, func(reg.Register) {
		loop("column", cols, 8, func(j reg.Register) {
			s, d := load(item(sum, j)), load(item(dot, j))
			accumulate(item(a, j), item(b, j), s, d)
			VMOVUPS(s, item(sum, j))
			VMOVUPS(d, item(dot, j))
		})
		advance(cols, a, b)
	})
	end()

	routine("sumRowsAVX", parameters)
	sum, dot, a, b, cols = word("sum"), word("dot"), word("a"), word("b"), word("cols")
	loop("row", word("rows"), 1, func(i reg.Register) {
		s, d := load(number(0)), load(number(0))
		loop("column", cols, 8, func(j reg.Register) { accumulate(item(a, j), item(b, j), s, d) })
		total(s, item(sum, i))
		total(d, item(dot, i))
		advance(cols, a, b)
	})
	end()
}
