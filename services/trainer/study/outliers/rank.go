package outliers

import (
	"cmp"
	"slices"
	"sync"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/unsupervised"
)

const (
	// An outlier lies at least farOut times the mean distance from its centre, and at least leastDistance.
	farOut, leastDistance = 2, 3
	// A column after the first is a reason if it has leastReason of the squared distance.
	maxReasons, leastReason = 5, 0.05
)

type candidate struct {
	payment
	squared float64
	// blamed is the entity whose columns add more to the distance.
	blamed int32
}

// ranking keeps the farthest payments: one of a transaction, and a few of an
// entity, which could otherwise fill the list. The order of the batches does not matter.
type ranking struct {
	*standard
	centres        unsupervised.Points
	top, perEntity int

	mu    sync.Mutex
	floor float64 // a squared distance
	best  []candidate
}

// add is safe for concurrent use.
func (r *ranking) add(payments []payment) {
	r.mu.Lock()
	floor := r.floor
	r.mu.Unlock()
	var found []candidate
	var row []float64
	for i := range payments {
		p := &payments[i]
		row = r.row(row, p, r.centres.Width)
		centre, squared := r.centres.Nearest(row)
		if last := len(found) - 1; squared < floor || last >= 0 && found[last].tx == p.tx && found[last].squared >= squared {
			continue
		} else if last >= 0 && found[last].tx == p.tx {
			found = found[:last]
		}
		found = append(found, candidate{*p, squared, r.blame(p, row, r.centres.Row(centre))})
	}
	r.keep(found)
}

func (r *ranking) blame(p *payment, row, centre []float64) int32 {
	var sums [recipient + 1]float64
	for i, c := range r.columns {
		sums[c.side] += (row[i] - centre[i]) * (row[i] - centre[i])
	}
	if sums[recipient] > sums[sender] {
		return p.to
	}
	return p.from
}

func (r *ranking) keep(found []candidate) {
	r.mu.Lock()
	defer r.mu.Unlock()
	found = append(found, r.best...)
	slices.SortFunc(found, func(a, b candidate) int { return cmp.Or(cmp.Compare(b.squared, a.squared), cmp.Compare(a.tx, b.tx)) })
	r.best = r.best[:0]
	blamed := map[int32]int{}
	for _, c := range found {
		if blamed[c.blamed]++; blamed[c.blamed] <= r.perEntity {
			if r.best = append(r.best, c); len(r.best) == r.top {
				r.floor = c.squared
				return
			}
		}
	}
}

func (r *ranking) oddColumns(p *payment) (odd []*assayv1.OddColumn) {
	values, row := r.values(nil, p), r.row(nil, p, r.centres.Width)
	nearest, squared := r.centres.Nearest(row)
	for i, centre := range r.centres.Row(nearest) {
		c := r.columns[i]
		usual := c.unit.unscaled(r.mean[i] + centre*r.deviation[i])
		odd = append(odd, &assayv1.OddColumn{
			Column: c.name, Value: values[i], Usual: usual, Share: (row[i] - centre) * (row[i] - centre) / squared, Reason: c.reason(values[i], usual),
		})
	}
	slices.SortStableFunc(odd, func(a, b *assayv1.OddColumn) int { return cmp.Compare(b.GetShare(), a.GetShare()) })
	n := 1
	for n < maxReasons && odd[n].GetShare() >= leastReason {
		n++
	}
	return odd[:n]
}
