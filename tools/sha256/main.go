// Sha256 writes the assembly of internal/sha256d: SHA-256 twice over, of sixteen
// messages at once, with one in each 32-bit lane of AVX-512.
package main

import (
	"math/big"

	"github.com/mmcloughlin/avo/attr"
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The schedule is in the first sixteen registers. The others hold the state and
// what a round needs, or else the other side of a transposition.
var (
	w     = [16]reg.VecPhysical{reg.Z0, reg.Z1, reg.Z2, reg.Z3, reg.Z4, reg.Z5, reg.Z6, reg.Z7, reg.Z8, reg.Z9, reg.Z10, reg.Z11, reg.Z12, reg.Z13, reg.Z14, reg.Z15}
	spare = [16]reg.VecPhysical{reg.Z16, reg.Z17, reg.Z18, reg.Z19, reg.Z20, reg.Z21, reg.Z22, reg.Z23, reg.Z24, reg.Z25, reg.Z26, reg.Z27, reg.Z28, reg.Z29, reg.Z30, reg.Z31}

	state   = spare[:8]
	x, y, z = spare[8], spare[9], spare[10]
)

// The truth tables of VPTERNLOGD.
const xor3, choose, majority = 0x96, 0xca, 0xe8

func main() {
	initial, constants, bigEndian := table("initial", roots(2, 8)), table("constants", roots(3, 64)), table("bigEndian", []uint32{0x00010203, 0x04050607, 0x08090a0b, 0x0c0d0e0f})
	padding := table("padding", []uint32{1 << 31, 0, 0, 0, 0, 0, 0, 256})
	swapBytes := func() {
		VBROADCASTI32X4(bigEndian, x)
		for _, v := range w {
			VPSHUFB(x, v, v)
		}
	}

	TEXT("sum16", attr.NOSPLIT, "func(group, data *byte, most uint64)")
	// A group is 16 offsets, 16 counts of blocks, and 16 sums.
	group, data, most := Load(Param("group"), GP64()), Load(Param("data"), GP64()), Load(Param("most"), GP64())
	saved, block, offset := AllocLocal(8*64), GP64(), GP64()
	restart := func() {
		for i := range state {
			VPBROADCASTD(initial.Offset(4*i), x)
			VMOVDQU32(x, saved.Offset(64*i))
		}
	}
	restart()
	XORQ(block, block)

	Label("next")
	for lane, v := range w {
		MOVL(Mem{Base: group, Disp: 4 * lane}, offset.As32())
		VMOVDQU32(Mem{Base: data, Index: offset, Scale: 1}, v)
	}
	ADDQ(U8(64), data)
	transpose()
	swapBytes()
	Comment("A lane whose message has ended keeps its state.")
	VPBROADCASTD(block.As32(), x)
	VPCMPUD(U8(1), Mem{Base: group, Disp: 64}, x, reg.K1)

	Label("compress")
	for i, v := range state {
		VMOVDQU32(saved.Offset(64*i), v)
	}
	rounds(constants)
	for i, v := range state {
		VMOVDQU32(saved.Offset(64*i), w[i])
		VPADDD(v, w[i], reg.K1, w[i])
		VMOVDQU32(w[i], saved.Offset(64*i))
	}
	INCQ(block)
	CMPQ(block, most)
	JB(LabelRef("next"))
	JA(LabelRef("done"))
	Comment("The first sum is the second's message.")
	for i, v := range w[8:] {
		VPBROADCASTD(padding.Offset(4*i), v)
	}
	restart()
	KXNORW(reg.K1, reg.K1, reg.K1)
	JMP(LabelRef("compress"))

	Label("done")
	swapBytes()
	transpose()
	for lane, v := range w {
		VMOVDQU(v.AsY(), Mem{Base: group, Disp: 128 + 32*lane})
	}
	VZEROUPPER()
	RET()
	Generate()
}

func table(name string, words []uint32) Mem {
	at := GLOBL(name, attr.RODATA|attr.NOPTR)
	for i, word := range words {
		DATA(4*i, U32(word))
	}
	return at
}

// roots gives the first 32 bits after the point of the square or cube roots of the first primes.
func roots(degree, count int) (words []uint32) {
	for p := int64(2); len(words) < count; p++ {
		if !big.NewInt(p).ProbablyPrime(0) {
			continue
		}
		scaled, root := new(big.Int).Lsh(big.NewInt(p), uint(32*degree)), int64(0)
		for bit := int64(1) << 40; bit > 0; bit >>= 1 {
			if new(big.Int).Exp(big.NewInt(root|bit), big.NewInt(int64(degree)), nil).Cmp(scaled) <= 0 {
				root |= bit
			}
		}
		words = append(words, uint32(root))
	}
	return words
}

// transpose turns w, as a square of 32-bit words, about its diagonal.
func transpose() {
	for i := 0; i < 16; i += 2 {
		VPUNPCKLDQ(w[i+1], w[i], spare[i])
		VPUNPCKHDQ(w[i+1], w[i], spare[i+1])
	}
	for i := 0; i < 16; i += 4 {
		for j := range 2 {
			VPUNPCKLQDQ(spare[i+j+2], spare[i+j], w[i+2*j])
			VPUNPCKHQDQ(spare[i+j+2], spare[i+j], w[i+2*j+1])
		}
	}
	quarters := func(from, to [16]reg.VecPhysical, apart int) {
		for i := range from {
			if i&apart == 0 {
				VSHUFI32X4(U8(0x88), from[i+apart], from[i], to[i])
				VSHUFI32X4(U8(0xdd), from[i+apart], from[i], to[i+apart])
			}
		}
	}
	quarters(w, spare, 4)
	quarters(spare, w, 8)
}

// rounds does sixteen on the block itself, and then three times sixteen that extend the schedule.
func rounds(constants Mem) {
	k, left := GP64(), GP64()
	LEAQ(constants, k)
	for i := range w {
		round(i, Mem{Base: k, Disp: 4 * i})
	}
	MOVQ(U32(3), left)
	Label("extend")
	ADDQ(U8(64), k)
	for i, v := range w {
		addMixed(w[(i+1)%16], v, 7, 18, 3, VPSRLD)
		addMixed(w[(i+14)%16], v, 17, 19, 10, VPSRLD)
		VPADDD(w[(i+9)%16], v, v)
		round(i, Mem{Base: k, Disp: 4 * i})
	}
	DECQ(left)
	JNZ(LabelRef("extend"))
}

// addMixed adds one of the four sigma functions: two rotations, and a rotation or a shift.
func addMixed(of, to reg.Register, first, second, third uint8, last func(...Op)) {
	VPRORD(U8(first), of, x)
	VPRORD(U8(second), of, y)
	last(U8(third), of, z)
	VPTERNLOGD(U8(xor3), z, y, x)
	VPADDD(x, to, to)
}

// round renames the state's registers in place of moving them.
func round(i int, constant Mem) {
	at := func(n int) reg.Register { return state[(n+16-i)%8] }
	a, b, c, d, e, f, g, h := at(0), at(1), at(2), at(3), at(4), at(5), at(6), at(7)
	addLogic := func(truth uint8, p, q, r reg.Register) {
		VMOVDQA32(p, x)
		VPTERNLOGD(U8(truth), r, q, x)
		VPADDD(x, h, h)
	}
	VPADDD_BCST(constant, h, h)
	VPADDD(w[i], h, h)
	addLogic(choose, e, f, g)
	addMixed(e, h, 6, 11, 25, VPRORD)
	VPADDD(h, d, d)
	addLogic(majority, a, b, c)
	addMixed(a, h, 2, 13, 22, VPRORD)
}
