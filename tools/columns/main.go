// Columns writes the assembly of internal/table, which packs and unpacks eight
// values at a time with AVX-512. The declarations there say what each routine does.
package main

import (
	"github.com/mmcloughlin/avo/attr"
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The layouts of a sheet and of a recipe.
const (
	columnBytes           = (256 + 8) * 8
	lowsAt, highsAt       = 8 * columnBytes, 8*columnBytes + 64
	shiftsAt, fromEvenAt  = 0, 64
	fromOddAt, spreadAt   = 128, 192
	evenMaskAt, oddMaskAt = 256, 264
	narrowMaskAt          = 272
)

func main() {
	toSheet()
	fromSheet()
	packWide()
	packNarrow()
	unpackColumn()
	Generate()
}

func routine(name, parameters string) { TEXT(name, attr.NOSPLIT, "func("+parameters+")") }

func word(parameter string) reg.Register { return Load(Param(parameter), GP64()) }

func at(base reg.Register, offset int) Mem { return Mem{Base: base, Disp: offset} }

func load(from Mem) reg.VecVirtual {
	v := ZMM()
	VMOVDQU64(from, v)
	return v
}

func spread(value reg.Register) reg.VecVirtual {
	v := ZMM()
	VPBROADCASTQ(value, v)
	return v
}

func mask(from Op) reg.OpmaskVirtual {
	k := K()
	KMOVQ(from, k)
	return k
}

// eachEight runs a body for every eight rows, moving a pointer into a sheet along.
func eachEight(inSheet reg.Register, body func()) {
	left := word("rows")
	Label("next")
	body()
	ADDQ(U8(64), inSheet)
	SUBQ(U8(8), left)
	JG(LabelRef("next"))
}

func end() {
	VZEROUPPER()
	RET()
}

// transpose turns a square of 64-bit words about its diagonal.
func transpose(square [8]reg.VecVirtual) [8]reg.VecVirtual {
	for _, apart := range []int{1, 2, 4} {
		var next [8]reg.VecVirtual
		for i := range square {
			if i&apart != 0 {
				continue
			}
			a, b, low, high := square[i], square[i+apart], ZMM(), ZMM()
			if next[i], next[i+apart] = low, high; apart == 1 {
				VPUNPCKLQDQ(b, a, low)
				VPUNPCKHQDQ(b, a, high)
			} else {
				VSHUFI64X2(U8(0x88), b, a, low)
				VSHUFI64X2(U8(0xdd), b, a, high)
			}
		}
		square = next
	}
	return square
}

func toSheet() {
	routine("toSheet", "sheet, first, last *byte, rows, stride, columns uint64")
	sheet, row, last, stride, columns := word("sheet"), word("first"), word("last"), word("stride"), mask(word("columns"))
	lows, highs, to := ZMM(), ZMM(), GP64()
	VMOVDQU64_Z(at(row, 0), columns, lows)
	VMOVDQA64(lows, highs)
	MOVQ(sheet, to)
	eachEight(to, func() {
		var square [8]reg.VecVirtual
		for i := range square {
			square[i] = ZMM()
			VMOVDQU64_Z(at(row, 0), columns, square[i])
			VPMINUQ(square[i], lows, lows)
			VPMAXUQ(square[i], highs, highs)
			ADDQ(stride, row)
			CMPQ(row, last)
			CMOVQHI(last, row)
		}
		for i, column := range transpose(square) {
			VMOVDQU64(column, at(to, i*columnBytes))
		}
	})
	VMOVDQU64(lows, at(sheet, lowsAt))
	VMOVDQU64(highs, at(sheet, highsAt))
	end()
}

func fromSheet() {
	routine("fromSheet", "sheet, first *byte, rows, stride, columns uint64")
	from, row, stride, columns := word("sheet"), word("first"), word("stride"), mask(word("columns"))
	eachEight(from, func() {
		var square [8]reg.VecVirtual
		for i := range square {
			square[i] = load(at(from, i*columnBytes))
		}
		for _, words := range transpose(square) {
			VMOVDQU64(words, columns, at(row, 0))
			ADDQ(stride, row)
		}
	})
	end()
}

const packing = "fields, column, recipe *byte, rows, width, base uint64"

// Eight fields take as many bytes as one has bits. Once each value is shifted to
// its place within a byte, a byte has bits of one even and one odd field at most.
func packWide() {
	routine("packWide", packing)
	fields, column, recipe, width, base := word("fields"), word("column"), word("recipe"), word("width"), spread(word("base"))
	shifts, fromEven, fromOdd := load(at(recipe, shiftsAt)), load(at(recipe, fromEvenAt)), load(at(recipe, fromOddAt))
	evenMask, oddMask := mask(at(recipe, evenMaskAt)), mask(at(recipe, oddMaskAt))
	eachEight(column, func() {
		v, even := load(at(column, 0)), ZMM()
		VPSUBQ(base, v, v)
		VPSLLVQ(shifts, v, v)
		VPERMB_Z(v, fromEven, evenMask, even)
		VPERMB_Z(v, fromOdd, oddMask, v)
		VPORQ(even, v, v)
		VMOVDQU64(v, at(fields, 0))
		ADDQ(width, fields)
	})
	end()
}

func packNarrow() {
	routine("packNarrow", packing)
	fields, column, recipe, width, base := word("fields"), word("column"), word("recipe"), word("width"), spread(word("base"))
	eachEight(column, func() {
		v, bytes, packed := load(at(column, 0)), XMM(), GP64()
		VPSUBQ(base, v, v)
		VPMOVQB(v, bytes)
		VMOVQ(bytes, packed)
		PEXTQ(at(recipe, narrowMaskAt), packed, packed)
		MOVQ(packed, at(fields, 0))
		ADDQ(width, fields)
	})
	end()
}

// One mask serves for a field's bits, and for the bytes of eight.
func unpackColumn() {
	routine("unpackColumn", packing+", mask uint64")
	fields, column, recipe, width, base := word("fields"), word("column"), word("recipe"), word("width"), spread(word("base"))
	shifts, order, fieldMask, byteMask := load(at(recipe, shiftsAt)), load(at(recipe, spreadAt)), spread(word("mask")), mask(word("mask"))
	eachEight(column, func() {
		v := ZMM()
		VMOVDQU8_Z(at(fields, 0), byteMask, v)
		VPERMB(v, order, v)
		VPSRLVQ(shifts, v, v)
		VPANDQ(fieldMask, v, v)
		VPADDQ(base, v, v)
		VMOVDQU64(v, at(column, 0))
		ADDQ(width, fields)
	})
	end()
}
