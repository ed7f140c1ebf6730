package table

import (
	"cmp"
	"math/bits"
	"slices"
)

const radixBits = 12

// Sorter sorts rows by Key, reusing its memory.
type Sorter struct{ order, spare, words []uint64 }

// Sort puts rows of two or more words in key order. It is fastest when rows
// with the same first word already come in order of the second.
func Sort[T any](s *Sorter, rows []T) {
	if len(rows) < 2 {
		return
	}
	r := Raw{Width: width[T](), Words: Words(rows)}
	order := s.byFirstWord(&r)
	s.words = append(Grow(s.words[:0], len(r.Words)), r.Words...)
	source := Typed[T](Raw{Words: s.words}).Rows
	for i, from := range order {
		rows[i] = source[from]
	}
	for from := 0; from < len(rows); {
		to, sorted := from+1, true
		for ; to < len(rows) && r.Words[to*r.Width] == r.Words[from*r.Width]; to++ {
			sorted = sorted && r.Words[to*r.Width+1] >= r.Words[(to-1)*r.Width+1]
		}
		if !sorted {
			slices.SortStableFunc(rows[from:to], func(a, b T) int { return cmp.Compare(Words([]T{a})[1], Words([]T{b})[1]) })
		}
		from = to
	}
}

// byFirstWord returns row indexes in a stable order of the rows' first words.
func (s *Sorter) byFirstWord(r *Raw) []uint64 {
	n := r.Len()
	s.order, s.spare = Grow(s.order[:0], n)[:n], Grow(s.spare[:0], n)[:n]
	order, spare := s.order, s.spare
	low, high := r.Words[0], r.Words[0]
	for i := range order {
		order[i] = r.Words[i*r.Width]
		low, high = min(low, order[i]), max(high, order[i])
	}
	keyBits, indexBits := bits.Len64(high-low), bits.Len(uint(n))
	if keyBits+indexBits > 64 || n < 256 {
		for i := range spare {
			spare[i] = uint64(i)
		}
		slices.SortStableFunc(spare, func(a, b uint64) int { return cmp.Compare(order[a], order[b]) })
		return spare
	}
	for i, key := range order {
		order[i] = (key-low)<<indexBits | uint64(i)
	}
	for shift := indexBits; shift < indexBits+keyBits; shift += radixBits {
		radixPass(spare, order, uint(shift))
		order, spare = spare, order
	}
	for i := range order {
		order[i] &= 1<<indexBits - 1
	}
	return order
}

func radixPass(dst, src []uint64, shift uint) {
	const mask = 1<<radixBits - 1
	var next [mask + 1]uint32
	for _, v := range src {
		next[v>>(shift&63)&mask]++
	}
	var sum uint32
	for i, count := range &next {
		next[i], sum = sum, sum+count
	}
	for _, v := range src {
		digit := v >> (shift & 63) & mask
		dst[next[digit]] = v
		next[digit]++
	}
}
