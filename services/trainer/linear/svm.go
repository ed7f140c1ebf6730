package linear

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/assay-btc/assay/services/trainer/dataset"
)

// folds give the margins that probabilities are calibrated on.
const folds = 3

// svm fits a squared hinge to Nystroem features, and a logistic model to its
// held-out margins. All three steps are linear, so it returns them as one plane.
func (t *trainer) svm(ctx context.Context, o objective) (*kernel, plane, error) {
	t.fits = folds + 2
	order := t.shuffled(o.x.Rows)
	k := newKernel(o.x.Take(landmarks(order, o.y, t.Landmarks)), float32(cmp.Or(t.Gamma, scaleGamma(o.x))))
	whiten, err := k.whitening()
	if err != nil {
		return nil, plane{}, err
	}
	features := dataset.NewMatrix(o.x.Rows, whiten.Rows)
	t.run.Spread(o.x.Rows, span, func(_, from, to int) {
		if ctx.Err() == nil {
			copy(features.Slice(from, to).Data, products(k.values(o.x.Slice(from, to)), whiten).Data)
		}
	})
	o.x, o.loss = features, squaredHinge
	machine, err := t.fit(ctx, o)
	if err != nil {
		return nil, plane{}, err
	}
	calibration, err := t.calibrate(ctx, o, order)
	if err != nil {
		return nil, plane{}, err
	}
	whitening := plane{whiten.Rows, make([]float64, whiten.Rows*(whiten.Cols+1))}
	for i := range whiten.Rows {
		widen(whitening.row(i), whiten.Row(i))
	}
	return k, calibration.after(machine).after(whitening), nil
}

// calibrate maps margins to the scores of a softmax. It weighs all rows alike,
// so that the probabilities match how common the classes are.
func (t *trainer) calibrate(ctx context.Context, o objective, order []int32) (plane, error) {
	slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(o.y[a], o.y[b]) })
	margins, sizes := dataset.NewMatrix(o.x.Rows, o.outputs), make([]int, slices.Max(o.y)+1)
	for _, class := range o.y {
		sizes[class]++
	}
	for fold := range folds {
		rest := o
		rest.weights = slices.Clone(o.weights)
		for i := fold; i < len(order); i += folds {
			if sizes[o.y[order[i]]] >= folds { // without a tiny class's row, its margin would have the wrong sign
				rest.weights[order[i]] = 0
			}
		}
		machine, err := t.fit(ctx, rest)
		if err != nil {
			return plane{}, err
		}
		machine.each(o.x, func(row int, _, scores []float64) {
			if rest.weights[row] == 0 || sizes[o.y[row]] < folds {
				narrow(margins.Row(row), scores)
			}
		})
	}
	return t.fit(ctx, objective{x: margins, y: o.y, weights: slices.Repeat([]float64{1}, len(o.y)), outputs: o.outputs, loss: logLoss, c: 10})
}

// after is the plane that applies first, and then p.
func (p plane) after(first plane) plane {
	width := len(first.row(0))
	both := plane{p.outputs, make([]float64, p.outputs*width)}
	for output := range p.outputs {
		both.row(output)[width-1] = p.row(output)[first.outputs]
		for i := range first.outputs {
			floats.AddScaled(both.row(output), p.row(output)[i], first.row(i))
		}
	}
	return both
}

// landmarks takes up to n of the shuffled rows, from each class in turn, so that rare classes have some.
func landmarks(shuffled, y []int32, n int) []int32 {
	seen, turns := make([]int, slices.Max(y)+1), make([]int, len(y))
	for _, row := range shuffled {
		turns[row] = seen[y[row]]
		seen[y[row]]++
	}
	rows := slices.Clone(shuffled)
	slices.SortStableFunc(rows, func(a, b int32) int { return cmp.Compare(turns[a], turns[b]) })
	return rows[:min(n, len(rows))]
}

// whitening maps kernel values to features whose products approach the kernel.
// It leaves out directions too faint for float32.
func (k *kernel) whitening() (dataset.Matrix, error) {
	n := k.landmarks.Rows
	var eigen mat.EigenSym
	if !eigen.Factorize(mat.NewSymDense(n, widen(make([]float64, n*n), k.values(k.landmarks).Data)), true) {
		return dataset.Matrix{}, errors.New("the kernel cannot be factorised; scale the columns")
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	whiten, values := dataset.Matrix{Cols: n}, eigen.Values(nil)
	for i, value := range values {
		if value > 1e-6*values[n-1] {
			whiten.Rows++
			for j := range n {
				whiten.Data = append(whiten.Data, float32(vectors.At(j, i)/math.Sqrt(value)))
			}
		}
	}
	if whiten.Rows == 0 {
		return whiten, errors.New("the kernel vanishes; scale the columns, or lower gamma")
	}
	return whiten, nil
}
