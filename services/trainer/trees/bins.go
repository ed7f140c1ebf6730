package trees

import (
	"math"
	"slices"

	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/learn"
)

const (
	maxBins    = 255
	missingBin = 255
	// edgeRows is the most rows that the bins' edges are taken from.
	edgeRows = 200_000
	// groupSize columns' bins fill a word, and their histograms fit the fastest cache.
	groupSize = 8
)

// column has each row's bin: the first whose edge is not below its value. The
// last edge is +Inf.
type column struct {
	edges []float32
	bins  []uint8
}

// key is an integer that sorts as v does.
func key(v float32) int32 {
	bits := int32(math.Float32bits(v))
	sign := bits >> 31
	return (bits&math.MaxInt32 ^ sign) - sign
}

func binColumns(x dataset.Matrix, most int, run learn.Run) []column {
	columns := make([]column, x.Cols)
	run.Spread(x.Cols, 1, func(_, c, _ int) {
		n := min(x.Rows, edgeRows)
		sample := make([]float32, 0, n)
		for i := range n {
			if v := x.Data[i*x.Rows/n*x.Cols+c]; v == v {
				sample = append(sample, v)
			}
		}
		radixSort(sample)
		columns[c] = column{findEdges(sample, most), make([]uint8, x.Rows)}
	})
	keys := make([][256]int32, x.Cols)
	for c := range keys {
		edges := columns[c].edges
		for bin := range keys[c] {
			keys[c][bin] = key(edges[min(bin, len(edges)-1)])
		}
	}
	run.Spread(x.Rows, 512, func(_, from, to int) {
		for c := range columns {
			for row := from; row < to; row++ {
				columns[c].bins[row] = findBin(&keys[c], x.Data[row*x.Cols+c])
			}
		}
	})
	return columns
}

func findBin(edges *[256]int32, v float32) (bin uint8) {
	if v != v {
		return missingBin
	}
	for k, half := key(v), uint8(128); half > 0; half >>= 1 {
		bin += half & -uint8(one(edges[bin+half-1] < k))
	}
	return bin
}

// radixSort is several times faster here than slices.Sort.
func radixSort(values []float32) {
	spare := make([]float32, len(values))
	for shift := 0; shift < 32; shift += 8 {
		digit := func(v float32) uint8 { return uint8(uint32(key(v)^math.MinInt32) >> shift) }
		var starts [257]int
		for _, v := range values {
			starts[int(digit(v))+1]++
		}
		for d := range 256 {
			starts[d+1] += starts[d]
		}
		for _, v := range values {
			d := digit(v)
			spare[starts[d]] = v
			starts[d]++
		}
		values, spare = spare, values
	}
}

// findEdges gives each value a bin if it can, and else makes bins of about
// equal size, where a common value counts as no more than one bin's worth.
func findEdges(sorted []float32, most int) (edges []float32) {
	var counts []int
	left, worth := 0, max(len(sorted)/most, 1)
	for i, v := range sorted {
		if i == 0 || v != sorted[i-1] {
			counts = append(counts, 0)
		}
		if last := &counts[len(counts)-1]; *last < worth {
			*last++
			left++
		}
	}
	values, held := slices.Compact(sorted), 0
	for i := 0; i+1 < len(values) && len(edges)+1 < most; i++ {
		held += counts[i]
		if free := most - len(edges); len(values)-i <= free || held*free >= left || counts[i+1] == worth && 2*held*free >= left {
			edges = append(edges, between(values[i], values[i+1]))
			left, held = left-held, 0
		}
	}
	return append(edges, float32(math.Inf(1)))
}

// between is at least low, and below high.
func between(low, high float32) float32 {
	if middle := low/2 + high/2; middle >= low && middle < high {
		return middle
	}
	return low
}

// packGroups gives each group of columns a word for each row, a byte to a column.
func packGroups(columns []column, run learn.Run) [][]uint64 {
	groups := make([][]uint64, (len(columns)+groupSize-1)/groupSize)
	run.Spread(len(columns), groupSize, func(_, from, to int) {
		words := make([]uint64, len(columns[0].bins))
		for i, c := range columns[from:to] {
			for row, bin := range c.bins {
				words[row] |= uint64(bin) << (8 * i)
			}
		}
		groups[from/groupSize] = words
	})
	return groups
}
