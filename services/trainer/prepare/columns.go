// Package prepare readies rows for a learner: it fills and scales columns, and balances classes.
package prepare

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/learn"
	"github.com/assay-btc/assay/services/trainer/weights"
)

// Scaling is how a column's values are brought to a common size. Its numbers are stored.
type Scaling int32

// The scalings.
const (
	Standard Scaling = iota + 1 // to a mean of 0 and a deviation of 1
	MinMax                      // to the range from 0 to 1
	Log                         // a signed log1p, then Standard
)

const (
	// format numbers the layout of the tensors.
	format = 1
	// maxMissing is the percentage of a column that may be missing.
	maxMissing = 35
	// maxScaled bounds a scaled value, so that no learner overflows on an outlier.
	maxScaled = 1e6
)

// Columns is a fitted preparation. It gives the kept columns, then a flag for
// each of them that had a missing value when it was fitted. An infinity counts
// as missing.
type Columns struct {
	scaling       Scaling
	inputs        int
	kept, flagged []int32
	// A kept column's value, or else its fill, becomes (value-shift)/spread.
	fill, shift, spread []float32
}

// Fit reads only the given rows.
func Fit(x dataset.Matrix, rows []int32, scaling Scaling) *Columns {
	c := &Columns{scaling: scaling, inputs: x.Cols}
	found := make([]summary, x.Cols)
	learn.Run{}.Spread(x.Cols, 1, func(_, column, _ int) {
		values := make([]float32, 0, len(rows))
		for _, row := range rows {
			if v := x.Data[int(row)*x.Cols+column]; present(v) {
				values = append(values, v)
			}
		}
		found[column] = c.summarise(values, len(rows))
	})
	for column, s := range found {
		if s.missing*100 > maxMissing*len(rows) {
			continue
		}
		c.kept = append(c.kept, int32(column))
		c.fill, c.shift, c.spread = append(c.fill, s.fill), append(c.shift, s.shift), append(c.spread, s.spread)
		if s.missing > 0 {
			c.flagged = append(c.flagged, int32(column))
		}
	}
	return c
}

func present(v float32) bool { return v-v == 0 }

type summary struct {
	missing             int
	fill, shift, spread float32
}

// medianRows is the most values that a median is taken from.
const medianRows = 10_001

// summarise is given the values that are present in a column of some rows.
func (c *Columns) summarise(values []float32, rows int) summary {
	s := summary{missing: rows - len(values), spread: 1}
	if len(values) == 0 {
		return s
	}
	sample := make([]float32, min(len(values), medianRows))
	for i := range sample {
		sample[i] = values[i*len(values)/len(sample)]
	}
	slices.Sort(sample)
	s.fill = sample[len(sample)/2]
	values = append(values, slices.Repeat([]float32{s.fill}, s.missing)...)
	var sum, squares float64
	for i, v := range values {
		values[i] = c.squash(v)
		sum += float64(values[i])
	}
	mean, low, high := sum/float64(rows), slices.Min(values), slices.Max(values)
	for _, v := range values {
		squares += (float64(v) - mean) * (float64(v) - mean)
	}
	switch {
	case low == high:
		s.shift = low
	case c.scaling == MinMax:
		s.shift, s.spread = low, min(high-low, math.MaxFloat32)
	default:
		s.shift, s.spread = float32(mean), max(float32(math.Sqrt(squares/float64(rows))), math.SmallestNonzeroFloat32)
	}
	return s
}

func (c *Columns) squash(v float32) float32 {
	if c.scaling != Log || v == 0 {
		return v
	}
	return float32(math.Copysign(math.Log1p(math.Abs(float64(v))), float64(v)))
}

// Apply prepares rows that have the columns Fit was given. Every value it gives is finite.
func (c *Columns) Apply(x dataset.Matrix) dataset.Matrix {
	out := dataset.NewMatrix(x.Rows, len(c.kept)+len(c.flagged))
	learn.Run{}.Spread(x.Rows, 1024, func(_, from, to int) {
		for row := from; row < to; row++ {
			c.apply(x.Row(row), out.Row(row))
		}
	})
	return out
}

func (c *Columns) apply(row, out []float32) {
	for i, column := range c.kept {
		v := row[column]
		if !present(v) {
			v = c.fill[i]
		}
		if v = (c.squash(v) - c.shift[i]) / c.spread[i]; v > maxScaled || v < -maxScaled {
			v = min(max(v, -maxScaled), maxScaled)
		}
		out[i] = v
	}
	for i, column := range c.flagged {
		if !present(row[column]) {
			out[len(c.kept)+i] = 1
		}
	}
}

// Inputs is the number of columns that Fit was given.
func (c *Columns) Inputs() int { return c.inputs }

// Names gives the output columns' names from those of the input.
func (c *Columns) Names(columns []string) []string {
	names := dataset.Pick(columns, c.kept)
	for _, column := range c.flagged {
		names = append(names, columns[column]+"_missing")
	}
	return names
}

// Tensors is all of the preparation.
func (c *Columns) Tensors() weights.Tensors {
	return weights.Tensors{
		"shape": weights.Ints([]int32{format, int32(c.inputs), int32(c.scaling)}),
		"kept":  weights.Ints(c.kept), "flagged": weights.Ints(c.flagged),
		"fill": weights.Floats(c.fill), "shift": weights.Floats(c.shift), "spread": weights.Floats(c.spread),
	}
}

// Load undoes Tensors.
func Load(t weights.Tensors) (*Columns, error) {
	shape, e1 := t.Ints("shape", 3)
	if e1 == nil && shape[0] != format {
		return nil, fmt.Errorf("the model's scaling has format %d, and this release reads %d", shape[0], format)
	}
	kept, e2 := t.Ints("kept", -1)
	flagged, e3 := t.Ints("flagged", -1)
	fill, e4 := t.Floats("fill", len(kept))
	shift, e5 := t.Floats("shift", len(kept))
	spread, e6 := t.Floats("spread", len(kept))
	if err := errors.Join(e1, e2, e3, e4, e5, e6); err != nil {
		return nil, err
	}
	c := &Columns{Scaling(shape[2]), int(shape[1]), kept, flagged, fill, shift, spread}
	if c.scaling < Standard || c.scaling > Log || slices.Contains(spread, 0) ||
		slices.ContainsFunc(slices.Concat(kept, flagged), func(column int32) bool { return column < 0 || column >= shape[1] }) ||
		!dataset.Finite(slices.Concat(fill, shift, spread)...) {
		return nil, errors.New("the model's scaling is malformed")
	}
	return c, nil
}
