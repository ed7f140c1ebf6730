// Kernels writes the assembly of services/trainer/nn/kernel, where each routine
// has a portable twin that says what it computes.
package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/attr"
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	tiles()
	elementwise()
	dropout()
	adam()
	mixes()
	sums()
	edges()
	cells()
	Generate()
}

func routine(name, parameters string) {
	TEXT(name, attr.NOSPLIT, "func("+parameters+")")
	Pragma("noescape")
}

func end() {
	VZEROUPPER()
	RET()
}

func word(parameter string) reg.Register { return Load(Param(parameter), GP64()) }

// spread puts a 32-bit parameter in every lane.
func spread(parameter string) reg.VecVirtual {
	place, err := Param(parameter).Resolve()
	if err != nil {
		panic(err)
	}
	v := YMM()
	VBROADCASTSS(place.Addr, v)
	return v
}

func at(base reg.Register) Mem { return Mem{Base: base} }

func item(base, index reg.Register) Mem { return Mem{Base: base, Index: index, Scale: 4} }

func load(from Mem) reg.VecVirtual {
	v := YMM()
	VMOVUPS(from, v)
	return v
}

// loop counts from 0 up to a limit, which must be positive.
func loop(label string, limit reg.Register, step uint8, body func(i reg.Register)) {
	i := GP64()
	XORQ(i, i)
	Label(label)
	body(i)
	ADDQ(U8(step), i)
	CMPQ(i, limit)
	JLT(LabelRef(label))
}

// advance moves pointers on by n values.
func advance(n reg.Register, pointers ...reg.Register) {
	for _, p := range pointers {
		LEAQ(item(p, n), p)
	}
}

// total adds a vector's lanes and stores the sum.
func total(v reg.VecVirtual, to Mem) {
	x, half := v.AsX(), XMM()
	VEXTRACTF128(U8(1), v, half)
	VADDPS(half, x, x)
	VMOVHLPS(x, x, half)
	VADDPS(half, x, x)
	VMOVSHDUP(x, half)
	VADDSS(half, x, x)
	VMOVSS(x, to)
}

var tables = map[string]Mem{}

func table(name string, lanes int, value func(lane int) uint32) Mem {
	if _, ok := tables[name]; !ok {
		tables[name] = GLOBL(name, attr.RODATA|attr.NOPTR)
		for lane := 0; lane < lanes; lane += 2 {
			DATA(4*lane, U64(uint64(value(lane+1))<<32|uint64(value(lane))))
		}
	}
	return tables[name]
}

func bits(value uint32) Mem {
	return table(fmt.Sprintf("all%08x", value), 8, func(int) uint32 { return value })
}

func number(value float32) Mem { return bits(math.Float32bits(value)) }

func laneNumbers() Mem { return table("lanes", 16, func(lane int) uint32 { return uint32(lane) }) }
