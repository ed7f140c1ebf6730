package features

import (
	"math"

	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/script"
)

// The entries of a summary.
const (
	seenInputs = iota
	seenOutputs
	seenValue
	seenFee
	seenFeeRate
	seen
)

var (
	// hopMeasures are a summary's entries, and then one of the edge itself.
	hopMeasures = [seen + 1]column{
		{"inputs", "number of inputs"}, {"outputs", "number of outputs"}, {"value", "output total in satoshis"},
		{"fee", "fee in satoshis"}, {"fee_rate", "fee rate in sat/vB"}, {"wait", "distance in blocks"},
	}
	statistics = []column{{"min", "lowest "}, {"max", "highest "}, {"mean", "mean "}, {"deviation", "spread of the "}}
	correlated = [...][2]int{{seenInputs, seenOutputs}, {seenValue, seenFee}}

	degreeColumns = []column{
		{"in_degree", "number of transactions in the graph that it spends from"},
		{"out_degree", "number of transactions that spend from it"},
		{"unspent_share", "share of its spendable outputs that are unspent"},
	}
)

func hopColumns() (columns []column) {
	for _, side := range []column{{"back_", " among the transactions that it spends from"}, {"forward_", " among the transactions that spend from it"}} {
		for _, m := range hopMeasures {
			for _, s := range statistics {
				columns = append(columns, column{side.name + m.name + "_" + s.name, s.phrase + m.phrase + side.phrase})
			}
		}
		for _, pair := range correlated {
			a, b := hopMeasures[pair[0]], hopMeasures[pair[1]]
			columns = append(columns, column{side.name + a.name + "_" + b.name + "_correlation", "correlation of " + a.phrase + " with " + b.phrase + side.phrase})
		}
	}
	return columns
}

// spread sums up some values. It measures them from the first, so that close
// ones keep their deviation however large they are.
//
// Products are converted before they are added, which forbids fused operations:
// every processor gives the same bits.
type spread struct{ n, first, low, high, sum, squares float64 }

func (s *spread) add(v float64) {
	switch {
	case s.n == 0:
		s.first, s.low, s.high = v, v, v
	case v < s.low:
		s.low = v
	case v > s.high:
		s.high = v
	}
	d := v - s.first
	s.n, s.sum, s.squares = s.n+1, s.sum+d, s.squares+float64(d*d)
}

// scatter is the sum of squared distances from the mean.
func (s *spread) scatter() float64 { return max(s.squares-s.sum*s.sum/s.n, 0) }

// appendTo appends the statistics.
func (s *spread) appendTo(row []float32) []float32 {
	switch {
	case s.n == 0:
		return append(row, unknown, unknown, unknown, unknown)
	case s.low == s.high:
		return append(row, float32(s.low), float32(s.low), float32(s.low), 0)
	}
	return append(row, float32(s.low), float32(s.high), float32(s.first+s.sum/s.n), float32(math.Sqrt(s.scatter()/s.n)))
}

// appendHop appends one side's columns, each over the neighbours for which it is known.
func appendHop(row []float32, tx schema.Pos, neighbours []*link) []float32 {
	for m := range seen {
		var s spread
		for _, l := range neighbours {
			if v := float64(l.summary[m]); !math.IsNaN(v) {
				s.add(v)
			}
		}
		row = s.appendTo(row)
	}
	var wait spread
	for _, l := range neighbours {
		wait.add(math.Abs(float64(l.Tx.Height() - tx.Height())))
	}
	row = wait.appendTo(row)
	for _, pair := range correlated {
		row = append(row, correlation(neighbours, pair[0], pair[1]))
	}
	return row
}

// correlation is Pearson's. It is unknown unless both measures vary.
func correlation(neighbours []*link, first, second int) float32 {
	if len(neighbours) < 2 {
		return unknown
	}
	var a, b spread
	var products float64
	for _, l := range neighbours {
		if x, y := float64(l.summary[first]), float64(l.summary[second]); !math.IsNaN(x + y) {
			a.add(x)
			b.add(y)
			products += float64((x - a.first) * (y - b.first))
		}
	}
	if a.low == a.high || b.low == b.high {
		return unknown
	}
	return float32((products - a.sum*b.sum/a.n) / math.Sqrt(a.scatter()*b.scatter()))
}

func (b *batch) appendDegree(row []float32, i int) []float32 {
	var spendable, unspent float32
	for n := range b.txs[i].Out {
		if out := &b.txs[i].Out[n]; out.Type() != script.NullData {
			spendable, unspent = spendable+1, unspent+flag(out.SpentBy == 0)
		}
	}
	return append(row, float32(len(b.parents)), float32(len(b.children)), ratio(unspent, spendable))
}

func ratio(part, whole float32) float32 {
	if whole == 0 {
		return unknown
	}
	return part / whole
}
