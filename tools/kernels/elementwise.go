package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func elementwise() {
	unary("expAVX", exp)
	unary("reluAVX", func(x reg.VecVirtual) { VMAXPS(number(0), x, x) })
	unary("eluAVX", func(x reg.VecVirtual) {
		below := YMM()
		VMINPS(number(0), x, below)
		exp(below)
		VSUBPS(number(1), below, below)
		VMAXPS(number(0), x, x)
		VADDPS(below, x, x)
	})
	unary("tanhAVX", tanh)
	binary("reluBackAVX", func(d, y reg.VecVirtual) {
		const greater = 0x1e
		VCMPPS(U8(greater), number(0), y, y)
		VANDPS(y, d, d)
	})
	binary("eluBackAVX", func(d, y reg.VecVirtual) {
		VMINPS(number(0), y, y)
		VFMADD231PS(y, d, d)
	})
	binary("tanhBackAVX", func(d, y reg.VecVirtual) {
		VMULPS(y, y, y)
		VFNMADD231PS(y, d, d)
	})
	binary("addAVX", func(x, y reg.VecVirtual) { VADDPS(y, x, x) })
}

func unary(name string, change func(x reg.VecVirtual)) {
	routine(name, "x *float32, n int")
	x := word("x")
	loop("next", word("n"), 8, func(i reg.Register) {
		v := load(item(x, i))
		change(v)
		VMOVUPS(v, item(x, i))
	})
	end()
}

func binary(name string, change func(x, y reg.VecVirtual)) {
	routine(name, "x, y *float32, n int")
	x, y := word("x"), word("y")
	loop("next", word("n"), 8, func(i reg.Register) {
		v := load(item(x, i))
		change(v, load(item(y, i)))
		VMOVUPS(v, item(x, i))
	})
	end()
}

func tanh(x reg.VecVirtual) {
	VADDPS(x, x, x)
	exp(x)
	sum := YMM()
	VADDPS(number(1), x, sum)
	VSUBPS(number(1), x, x)
	VDIVPS(sum, x, x)
}

// exp splits x into n·ln 2 + r, sums the series of eʳ, and adds n to the exponent.
func exp(x reg.VecVirtual) {
	const ln2High = 0.693359375 // has few enough bits for n·ln2High to be exact
	VMAXPS(number(-60), x, x)
	VMINPS(number(60), x, x)
	n, rounded := YMM(), YMM()
	VMULPS(number(math.Log2E), x, n)
	VCVTPS2DQ(n, n)
	VCVTDQ2PS(n, rounded)
	VFNMADD231PS(number(ln2High), rounded, x)
	VFNMADD231PS(number(math.Ln2-ln2High), rounded, x)
	series := load(number(1.0 / 720))
	for _, factorial := range []float32{120, 24, 6, 2, 1, 1} {
		VFMADD213PS(number(1/factorial), x, series)
	}
	VPSLLD(U8(23), n, n)
	VPADDD(n, series, x)
}

func dropout() {
	routine("dropoutAVX", "dst, src *float32, n int, counter, key uint32, limit int32, scale float32")
	dst, src := word("dst"), word("src")
	counter, key, limit, scale := spread("counter"), spread("key"), spread("limit"), spread("scale")
	VPADDD(laneNumbers(), counter, counter)
	loop("next", word("n"), 8, func(i reg.Register) {
		h, shifted, kept := YMM(), YMM(), YMM()
		VPMULLD(bits(0x9e3779b1), counter, h)
		VPXOR(key, h, h)
		for _, odd := range []uint32{0x85ebca6b, 0xc2b2ae35} {
			VPSRLD(U8(15), h, shifted)
			VPXOR(shifted, h, h)
			VPMULLD(bits(odd), h, h)
		}
		VPCMPGTD(limit, h, h)
		VMULPS(item(src, i), scale, kept)
		VANDPS(h, kept, kept)
		VMOVUPS(kept, item(dst, i))
		VPADDD(bits(8), counter, counter)
	})
	end()
}

func adam() {
	routine("adamAVX", "w, gradient, mean, square *float32, n int, rate, decay, epsilon float32")
	w, gradient, mean, square := word("w"), word("gradient"), word("mean"), word("square")
	rate, decay, epsilon := spread("rate"), spread("decay"), spread("epsilon")
	blend := func(moment Mem, keep float64, latest reg.VecVirtual) reg.VecVirtual {
		m := load(moment)
		VMULPS(number(float32(keep)), m, m)
		VFMADD231PS(number(float32(1-keep)), latest, m)
		VMOVUPS(m, moment)
		return m
	}
	loop("next", word("n"), 8, func(i reg.Register) {
		v, g := load(item(w, i)), load(item(gradient, i))
		VFMADD231PS(decay, v, g)
		m := blend(item(mean, i), 0.9, g)
		VMULPS(g, g, g)
		VSQRTPS(blend(item(square, i), 0.999, g), g)
		VADDPS(epsilon, g, g)
		VDIVPS(g, m, m)
		VFNMADD231PS(rate, m, v)
		VMOVUPS(v, item(w, i))
	})
	end()
}
