// Package lineage describes a transaction by its trees of ancestors and of
// descendants, a level at a time, as LSTM-TC reads them. See docs/methods/lstm.md.
//
//   - level.go: the columns; node.go: one transaction's measures
//   - forest.go: many trees, grown together
//   - classes.go: which transactions the rules call mixing
//   - source.go: all of that as a model's rows
package lineage

import (
	"fmt"
	"math"

	"github.com/assay-btc/assay/services/trainer/nn/nets"
)

// Version rises whenever the same graph can give other values in a column.
const Version = 1

var (
	counts     = [...]string{"transactions", "links", "unknown_inputs"}
	statistics = [...]string{"sum", "max", "min", "deviation", "mean"}
)

// LevelWidth is the numbers in a level: the counts, then each measure's statistics.
const LevelWidth = len(counts) + len(measures)*len(statistics)

// The two ways to go from a transaction.
const (
	back = iota
	forward
)

// trees are in the order of a row. Level 0 of each is the transaction itself.
var trees = [...]struct {
	name          string
	first, levels int
}{back: {"ancestors", 0, nets.AncestorLevels}, forward: {"descendants", nets.AncestorLevels, nets.DescendantLevels}}

// Columns names a row's, such as ancestors_3_fee_max.
func Columns() (names []string) {
	for _, tree := range trees {
		for level := range tree.levels {
			prefix := fmt.Sprintf("%s_%d_", tree.name, level)
			for _, count := range counts {
				names = append(names, prefix+count)
			}
			for _, measure := range measures {
				for _, statistic := range statistics {
					names = append(names, prefix+measure+"_"+statistic)
				}
			}
		}
	}
	return names
}

// describe writes a level that is not empty.
func describe(vector []float32, level []*node, way int) {
	var links, unknown int
	for _, n := range level {
		links, unknown = links+n.linked[way], unknown+n.unknown
	}
	vector[0], vector[1], vector[2] = float32(len(level)), float32(links), float32(unknown)
	var values [Width]float64
	for m := range measures {
		for i, n := range level {
			values[i] = n.measures[m]
		}
		s, to := summarise(values[:len(level)]), vector[len(counts)+m*len(statistics):]
		to[0], to[1], to[2], to[3], to[4] = float32(s.sum), float32(s.max), float32(s.min), float32(s.deviation), float32(s.mean)
	}
}

type summary struct{ sum, max, min, deviation, mean float64 }

// summarise gives zeros for no values.
func summarise(values []float64) (s summary) {
	if len(values) == 0 {
		return s
	}
	s.max, s.min = values[0], values[0]
	for _, v := range values {
		if s.sum += v; v > s.max {
			s.max = v
		} else if v < s.min {
			s.min = v
		}
	}
	if s.mean = s.sum / float64(len(values)); s.max == s.min {
		return s
	}
	for _, v := range values {
		s.deviation += (v - s.mean) * (v - s.mean)
	}
	s.deviation = math.Sqrt(s.deviation / float64(len(values)))
	return s
}
