package linear

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"

	"github.com/assay-btc/assay/internal/parallel"
	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/learn"
)

const (
	// span rows go to a thread at a time.
	span = 64
	// stripes of rows are summed apart and then in order, whatever the threads.
	stripes = 16
	// epochSteps is the length of an epoch. L-BFGS starts afresh in each, so
	// the weights are all that a checkpoint needs.
	epochSteps = 30
)

// plane has a row of weights for each output, with the bias last.
type plane struct {
	outputs int
	w       []float64
}

func (p plane) row(output int) []float64 {
	width := len(p.w) / p.outputs
	return p.w[output*width:][:width]
}

// each visits every row, with a 1 after it, and its scores.
func (p plane) each(x dataset.Matrix, visit func(row int, in, scores []float64)) {
	in, scores := make([]float64, x.Cols+1), make([]float64, p.outputs)
	in[x.Cols] = 1
	for row := range x.Rows {
		widen(in, x.Row(row))
		for output := range scores {
			scores[output] = floats.Dot(p.row(output), in)
		}
		visit(row, in, scores)
	}
}

// loss gives a row's loss, and replaces its scores by their derivatives.
type loss func(scores []float64, class int) float64

// logLoss takes a single score as the log of the odds of class 1.
func logLoss(scores []float64, class int) float64 {
	if len(scores) == 1 {
		both := [2]float64{0, scores[0]}
		l := logLoss(both[:], class)
		scores[0] = both[1]
		return l
	}
	own := scores[class]
	all := learn.Probabilities(scores)
	scores[class]--
	return all - own
}

// squaredHinge sets each class against the rest, or class 1 alone for a single score.
func squaredHinge(scores []float64, class int) (sum float64) {
	if len(scores) == 1 {
		class--
	}
	for output, score := range scores {
		sign := -1.0
		if output == class {
			sign = 1
		}
		short := max(1-sign*score, 0)
		sum, scores[output] = sum+short*short, -2*sign*short
	}
	return sum
}

// objective is the rows' weighted loss, plus a penalty on the weights but for the biases.
type objective struct {
	x       dataset.Matrix
	y       []int32
	weights []float64 // by row; 0 leaves it out
	outputs int
	loss    loss
	c       float64
}

// at sets the gradient, and returns the value. Both are per row.
func (o objective) at(w, gradient []float64, run learn.Run) (value float64) {
	each := max((o.x.Rows+stripes-1)/stripes, 4*span)
	var values [stripes]float64
	var parts [stripes][]float64
	run.Spread(o.x.Rows, each, func(_, from, to int) {
		part, sum := plane{o.outputs, make([]float64, len(w))}, 0.0
		plane{o.outputs, w}.each(o.x.Slice(from, to), func(row int, in, scores []float64) {
			weight := o.weights[from+row]
			sum += weight * o.loss(scores, int(o.y[from+row]))
			for output, slope := range scores {
				if weight*slope != 0 {
					floats.AddScaled(part.row(output), weight*slope, in)
				}
			}
		})
		values[from/each], parts[from/each] = sum, part.w
	})
	for i, v := range w {
		if gradient[i] = 0; i%(o.x.Cols+1) != o.x.Cols {
			gradient[i], value = v/o.c, value+v*v/o.c/2
		}
	}
	for i, part := range parts {
		if value += values[i]; part != nil {
			floats.Add(gradient, part)
		}
	}
	floats.Scale(1/float64(o.x.Rows), gradient)
	return value / float64(o.x.Rows)
}

// epoch moves w to the best point that it meets.
func (o objective) epoch(ctx context.Context, w []float64, run learn.Run) error {
	var last []float64
	var caught parallel.Catcher // Minimize calls visit on a goroutine of its own
	value, best, gradient := 0.0, math.Inf(1), make([]float64, len(w))
	visit := func(at []float64) float64 {
		if !slices.Equal(at, last) {
			last = append(last[:0], at...)
			if caught.Try(func() { value = o.at(last, gradient, run) }) && value < best {
				best = value
				copy(w, last)
			}
		}
		return value
	}
	// An error is the context's, or a line search that found nothing better.
	_, _ = optimize.Minimize(optimize.Problem{
		Func:   visit,
		Grad:   func(into, at []float64) { visit(at); copy(into, gradient) },
		Status: func() (optimize.Status, error) { return optimize.NotTerminated, ctx.Err() },
	}, slices.Clone(w), &optimize.Settings{MajorIterations: epochSteps}, &optimize.LBFGS{GradStopThreshold: 1e-5})
	caught.Raise()
	return ctx.Err()
}
