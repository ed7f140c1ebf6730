package mixer

import (
	"fmt"
	"slices"

	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/script"
)

// Side describes the steps of a chain on one side of a candidate.
type Side struct {
	Length, Anomalies int64
	// Patterns counts the candidates by "input>larger+smaller" script type.
	Patterns map[string]int64
}

// Around splits a chain at one of its steps, which counts on neither side.
func (c *Chain) Around(step int) (backward, forward Side) {
	return side(c.Steps[:step]), side(c.Steps[step+1:])
}

func side(steps []schema.Step) Side {
	s := Side{Length: int64(len(steps)), Patterns: map[string]int64{}}
	types := map[uint64]int64{}
	for _, step := range steps {
		if step.Payout == 0 {
			s.Anomalies++
		} else {
			types[step.Types]++
		}
	}
	for t, n := range types {
		s.Patterns[fmt.Sprintf("%s>%s+%s", script.Type(t>>8), script.Type(t>>4&15), script.Type(t&15))] = n
	}
	return s
}

// MedianGap is in minutes. It is false for a chain of one transaction.
func (c *Chain) MedianGap() (float64, bool) {
	var gaps []int64
	for i := 1; i < len(c.Steps); i++ {
		gaps = append(gaps, c.Steps[i].Time-c.Steps[i-1].Time)
	}
	if len(gaps) == 0 {
		return 0, false
	}
	slices.Sort(gaps)
	return float64(gaps[(len(gaps)-1)/2]+gaps[len(gaps)/2]) / 120, true
}

// Txs lists the chain's payouts, or else its anomalies.
func (c *Chain) Txs(payouts bool) (txs []schema.Pos) {
	for _, step := range c.Steps {
		if (step.Payout == 1) == payouts {
			txs = append(txs, step.Tx)
		}
	}
	return txs
}
