package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func cells() {
	routine("cellAVX", "gates, before, cell, hidden *float32, n int")
	gates, before, cell, hidden := quarters(), word("before"), word("cell"), word("hidden")
	loop("next", word("n"), 8, func(j reg.Register) {
		var v [4]reg.VecVirtual
		for q, squash := range []func(reg.VecVirtual){sigmoid, sigmoid, tanh, sigmoid} {
			v[q] = load(item(gates[q], j))
			squash(v[q])
			VMOVUPS(v[q], item(gates[q], j))
		}
		c := times(v[0], v[2])
		VFMADD231PS(item(before, j), v[1], c)
		VMOVUPS(c, item(cell, j))
		tanh(c)
		VMOVUPS(times(c, v[3]), item(hidden, j))
	})
	end()

	routine("cellBackAVX", "gates, before, cell, dHidden, dCell *float32, n int")
	gates, before, cell = quarters(), word("before"), word("cell")
	dHidden, dCell := word("dHidden"), word("dCell")
	loop("next", word("n"), 8, func(j reg.Register) {
		i, f, g, o := load(item(gates[0], j)), load(item(gates[1], j)), load(item(gates[2], j)), load(item(gates[3], j))
		squashed, dh, dc := load(item(cell, j)), load(item(dHidden, j)), load(item(dCell, j))
		tanh(squashed)
		VFMADD231PS(times(dh, o), lessSquare(load(number(1)), squashed), dc)
		flush(times(times(dh, squashed), lessSquare(o, o)), item(gates[3], j))
		flush(times(times(dc, g), lessSquare(i, i)), item(gates[0], j))
		flush(times(times(dc, load(item(before, j))), lessSquare(f, f)), item(gates[1], j))
		flush(times(times(dc, i), lessSquare(load(number(1)), g)), item(gates[2], j))
		flush(times(dc, f), item(dCell, j))
	})
	end()
}

// quarters points to each of the four gates.
func quarters() (gates [4]reg.Register) {
	n := word("n")
	gates[0] = word("gates")
	for q := 1; q < len(gates); q++ {
		gates[q] = GP64()
		LEAQ(item(gates[q-1], n), gates[q])
	}
	return gates
}

func sigmoid(x reg.VecVirtual) {
	VXORPS(bits(1<<31), x, x)
	exp(x)
	VADDPS(number(1), x, x)
	VDIVPS(x, load(number(1)), x)
}

func times(a, b reg.VecVirtual) reg.VecVirtual {
	v := YMM()
	VMULPS(a, b, v)
	return v
}

// lessSquare is a - b².
func lessSquare(a, b reg.VecVirtual) reg.VecVirtual {
	v := YMM()
	VMOVAPS(a, v)
	VFNMADD231PS(b, b, v)
	return v
}

// flush stores a gradient, or 0 in place of a negligible one.
func flush(v reg.VecVirtual, to Mem) {
	const notLess, negligible = 0x15, 1e-16
	keep := YMM()
	VANDPS(bits(math.MaxInt32), v, keep)
	VCMPPS(U8(notLess), number(negligible), keep, keep)
	VANDPS(keep, v, v)
	VMOVUPS(v, to)
}
