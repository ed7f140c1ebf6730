package elliptic

import (
	"context"
	"fmt"
	"math"

	"github.com/assay-btc/assay/services/trainer/dataset"
)

// countSlack is how far from a whole number a count may come out. Elliptic's own are within 2e-5.
const countSlack = 0.02

// Quantity is what a column says of a transaction.
type Quantity struct {
	// Value is as the formula gives it, not rounded.
	Value float64
	// Error bounds how far the truth is from it, given the digits in the file.
	Error float64
}

// Whole is the nearest whole number. No count or amount is negative.
func (q Quantity) Whole() int64 { return int64(math.Round(max(q.Value, 0))) }

// Slack is how far the truth, a whole number, may be from Whole.
func (q Quantity) Slack() int64 { return int64(math.Min(math.Ceil(q.Error), 1<<53)) }

// Recovered is a row's quantities, in the order of Scales.
type Recovered [quantities]Quantity

// Recover is Load, and also undoes the standardising of each row. It fails if
// a count is not whole, since the amounts would then be wrong too.
func Recover(ctx context.Context, dir string) (*dataset.Set, []Recovered, error) {
	set, pieces, err := load(ctx, dir)
	if err != nil {
		return nil, nil, err
	}
	recovered := make([]Recovered, 0, set.X.Rows)
	for _, p := range pieces {
		for _, row := range p.rows {
			var r Recovered
			for q, s := range Scales {
				r[q] = s.undo(row.known[q])
				if value := r[q].Value; !(math.Abs(value) < 1<<53) {
					return nil, nil, fmt.Errorf("%s: line %d: column %d, %s, is empty or too large", FeaturesFile, row.line, s.Column+2, s.Name)
				} else if q >= Inputs && math.Abs(value-float64(r[q].Whole())) > countSlack {
					return nil, nil, fmt.Errorf("%s: line %d: column %d gives %.3f %s, which is no count: the file was rescaled, rounded or reordered; use it as it was downloaded",
						FeaturesFile, row.line, s.Column+2, value, s.Name)
				}
			}
			recovered = append(recovered, r)
		}
	}
	return set, recovered, nil
}

// undo allows for a value having been a float32 on its way, which no number of digits rules out.
func (s Scale) undo(r reading) Quantity {
	return Quantity{s.Deviation*r.value + s.Mean, s.Deviation * (math.Pow10(r.digit)/2 + math.Abs(r.value)/(1<<24))}
}
