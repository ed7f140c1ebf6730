package nn

import (
	"math"
	"slices"

	"github.com/assay-btc/assay/services/trainer/dataset"
)

// Softmax turns a row of logits into probabilities, and returns the logarithm of their divisor.
func Softmax(probabilities, logits []float32) float32 {
	top, sum := slices.Max(logits), float32(0)
	for c, v := range logits {
		probabilities[c] = float32(math.Exp(float64(v - top)))
		sum += probabilities[c]
	}
	for c := range probabilities {
		probabilities[c] /= sum
	}
	return top + float32(math.Log(float64(sum)))
}

// CrossEntropy makes the pass's loss the mean over the labelled rows, each
// weighed by its class unless classWeights is nil.
func (t *Tape) CrossEntropy(logits *Value, y []int32, classWeights []float32) float32 {
	if classWeights == nil {
		classWeights = fill(t.take(logits.Cols), 1)
	}
	var total float64
	for _, class := range y {
		if class != dataset.Unlabelled {
			total += float64(classWeights[class])
		}
	}
	gradient := t.zeros(len(logits.Data))
	loss := t.each(logits.Rows, func(w *worker, from, to int) {
		for i := from; i < to; i++ {
			if y[i] == dataset.Unlabelled || classWeights[y[i]] == 0 {
				continue
			}
			d, share := gradient[i*logits.Cols:][:logits.Cols], classWeights[y[i]]/float32(total)
			w.sums[0][0] += share * (Softmax(d, logits.Row(i)) - logits.Row(i)[y[i]])
			d[y[i]]--
			for c := range d {
				d[c] *= share
			}
		}
	}, 1)[0][0]
	t.give(logits, gradient)
	return loss
}

// SquaredError makes the pass's loss the mean over all values.
func (t *Tape) SquaredError(got *Value, want dataset.Matrix) float32 {
	gradient, share := t.take(len(got.Data)), 1/float32(len(got.Data))
	loss := t.each(got.Rows, func(w *worker, from, to int) {
		var sum float32
		for i := from * got.Cols; i < to*got.Cols; i++ {
			miss := got.Data[i] - want.Data[i]
			sum, gradient[i] = sum+miss*miss, 2*share*miss
		}
		w.sums[0][0] += sum * share
	}, 1)[0][0]
	t.give(got, gradient)
	return loss
}
