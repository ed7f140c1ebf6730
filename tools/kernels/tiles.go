package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func tiles() {
	for _, lanes := range []int{8, 16} {
		for _, rows := range []int{6, 4, 2, 1} {
			tile(fmt.Sprintf("wide%dx%d", rows, lanes), rows, 2, lanes)
			tile(fmt.Sprintf("narrow%dx%d", rows, lanes), rows, 1, lanes)
		}
	}
}

// tile adds a·b to a few rows of c, which stay in registers. A tile of one
// vector touches only the first n columns. Strides are in bytes. Each of the k
// steps also prefetches, from ahead bytes past stream on, pace bytes apart.
func tile(name string, rows, vectors, lanes int) {
	routine(name, "c, a, b *float32, k, n, cRow, aRow, aCol, bRow int, stream *float32, ahead, pace int")
	vector, get, put := access(vectors, lanes)
	c, cRow := word("c"), word("cRow")
	sums := make([]reg.VecVirtual, rows*vectors)
	eachSum := func(do func(Mem, reg.VecVirtual)) {
		row := GP64()
		MOVQ(c, row)
		for i, sum := range sums {
			if i > 0 && i%vectors == 0 {
				ADDQ(cRow, row)
			}
			do(at(row).Offset(i%vectors*lanes*4), sum)
		}
	}
	for i := range sums {
		sums[i] = vector()
	}
	eachSum(get)
	a, aRow, aCol, b, bRow := word("a"), word("aRow"), word("aCol"), word("b"), word("bRow")
	thirds := []reg.Register{a} // each serves three rows of a
	if rows > 3 {
		lower := GP64()
		LEAQ(Mem{Base: a, Index: aRow, Scale: 2}, lower)
		ADDQ(aRow, lower)
		thirds = append(thirds, lower)
	}
	stream, pace := word("stream"), word("pace")
	ADDQ(word("ahead"), stream)
	loop("depth", word("k"), 1, func(reg.Register) {
		right := make([]reg.VecVirtual, vectors)
		for v := range right {
			right[v] = vector()
			get(at(b).Offset(v*lanes*4), right[v])
		}
		for r := range rows {
			from, left := at(thirds[r/3]), vector()
			if r%3 > 0 {
				from = from.Idx(aRow, uint8(r%3))
			}
			VBROADCASTSS(from, left)
			for v := range right {
				VFMADD231PS(right[v], left, sums[r*vectors+v])
			}
		}
		for _, p := range thirds {
			ADDQ(aCol, p)
		}
		ADDQ(bRow, b)
		PREFETCHT1(at(stream))
		ADDQ(pace, stream)
	})
	eachSum(put)
	end()
}

// access gives a tile's kind of register, and its load and store.
func access(vectors, lanes int) (vector func() reg.VecVirtual, get, put func(Mem, reg.VecVirtual)) {
	if vector = YMM; lanes == 16 {
		vector = ZMM
	}
	if vectors > 1 {
		return vector, func(m Mem, v reg.VecVirtual) { VMOVUPS(m, v) }, func(m Mem, v reg.VecVirtual) { VMOVUPS(v, m) }
	}
	n := vector()
	VMOVQ(word("n"), n.AsX())
	VPBROADCASTD(n.AsX(), n)
	if lanes == 16 {
		mask := K()
		VPCMPGTD(laneNumbers(), n, mask)
		return vector, func(m Mem, v reg.VecVirtual) { VMOVUPS_Z(m, mask, v) }, func(m Mem, v reg.VecVirtual) { VMOVUPS(v, mask, m) }
	}
	VPCMPGTD(laneNumbers(), n, n)
	return vector, func(m Mem, v reg.VecVirtual) { VMASKMOVPS(m, n, v) }, func(m Mem, v reg.VecVirtual) { VMASKMOVPS(v, n, m) }
}
