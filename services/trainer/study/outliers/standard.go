package outliers

import (
	"math"

	"github.com/assay-btc/assay/services/trainer/unsupervised"
)

// standard scales each column to a sample's mean and standard deviation.
type standard struct {
	*profiles
	columns         []column
	mean, deviation []float64
}

func standardise(p *profiles, sample []payment) *standard {
	s := &standard{profiles: p, columns: p.columns()}
	s.mean, s.deviation = make([]float64, len(s.columns)), make([]float64, len(s.columns))
	var row []float64
	for n := range sample {
		row = p.values(row, &sample[n])
		for i, c := range s.columns { // by Welford's updates
			x := c.unit.scaled(row[i])
			before := x - s.mean[i]
			s.mean[i] += before / float64(n+1)
			s.deviation[i] += before * (x - s.mean[i])
		}
	}
	for i, c := range s.columns {
		s.deviation[i] = max(math.Sqrt(s.deviation[i]/float64(len(sample))), c.unit.leastDeviation())
	}
	return s
}

// row gives a payment's first so many standardised columns.
func (s *standard) row(row []float64, pay *payment, width int) []float64 {
	row = s.values(row, pay)[:width]
	for i, value := range row {
		row[i] = (s.columns[i].unit.scaled(value) - s.mean[i]) / s.deviation[i]
	}
	return row
}

func (s *standard) rows(payments []payment, width int) unsupervised.Points {
	x := unsupervised.NewPoints(len(payments), width)
	var row []float64
	for i := range payments {
		row = s.row(row, &payments[i], width)
		copy(x.Row(i), row)
	}
	return x
}
