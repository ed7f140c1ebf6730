package table

import (
	"cmp"
	"math/bits"
	"slices"
)

const (
	radixBits = 12
	// Fewer than radixRows sort sooner than a pass clears its counts.
	radixRows = 600
)

// Sorter sorts rows by Key, reusing its memory.
type Sorter struct{ order, spare, words []uint64 }

// Sort puts rows of two or more words in key order. It is fastest when rows
// with the same first word already come in order of the second.
func Sort[T any](s *Sorter, rows []T) {
	if len(rows) < 2 {
		return
	}
	r := Raw{Width: width[T](), Words: Words(rows)}
	gather := func(rows []T, order []uint64) {
		s.words = append(Grow(s.words[:0], len(rows)*r.Width), Words(rows)...)
		source := Typed[T](Raw{Words: s.words}).Rows
		for i, from := range order {
			rows[i] = source[from]
		}
	}
	gather(rows, s.byWord(r.Words, r.Width))
	for from := 0; from < len(rows); {
		to, sorted := from+1, true
		for ; to < len(rows) && r.Words[to*r.Width] == r.Words[from*r.Width]; to++ {
			sorted = sorted && r.Words[to*r.Width+1] >= r.Words[(to-1)*r.Width+1]
		}
		if !sorted {
			gather(rows[from:to], s.byWord(r.Words[from*r.Width+1:to*r.Width], r.Width))
		}
		from = to
	}
}

// byWord returns indexes in a stable order of words[0], words[stride], and so on.
func (s *Sorter) byWord(words []uint64, stride int) []uint64 {
	n := (len(words) + stride - 1) / stride
	s.order, s.spare = Grow(s.order[:0], n)[:n], Grow(s.spare[:0], n)[:n]
	order, spare := s.order, s.spare
	low, high := words[0], words[0]
	for i := range order {
		order[i] = words[i*stride]
		low, high = min(low, order[i]), max(high, order[i])
	}
	keyBits, indexBits := bits.Len64(high-low), bits.Len(uint(n))
	if keyBits+indexBits > 64 {
		for i := range spare {
			spare[i] = uint64(i)
		}
		slices.SortStableFunc(spare, func(a, b uint64) int { return cmp.Compare(order[a], order[b]) })
		return spare
	}
	for i, key := range order {
		order[i] = (key-low)<<indexBits | uint64(i)
	}
	if n < radixRows {
		slices.Sort(order)
	}
	for shift := indexBits; n >= radixRows && shift < indexBits+keyBits; shift += radixBits {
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
