package learn

import (
	"errors"
	"fmt"
	"math"
)

// LossWeights gives each class's weight. It refuses a problem with an
// unlabelled row, or with nothing to tell apart.
func (p Problem) LossWeights() ([]float64, error) {
	switch {
	case p.X.Rows == 0 || p.X.Cols == 0:
		return nil, errors.New("there are no rows or no columns to learn from")
	case len(p.Y) != p.X.Rows:
		return nil, fmt.Errorf("there are %d labels for %d rows", len(p.Y), p.X.Rows)
	case p.ClassWeights != nil && len(p.ClassWeights) != p.Classes:
		return nil, fmt.Errorf("there are %d class weights for %d classes", len(p.ClassWeights), p.Classes)
	}
	weights, mixed := make([]float64, max(p.Classes, 0)), false
	for row, class := range p.Y {
		if class < 0 || int(class) >= p.Classes {
			return nil, fmt.Errorf("row %d has none of the %d classes", row, p.Classes)
		}
		if weights[class] = 1; p.ClassWeights != nil {
			weights[class] = float64(p.ClassWeights[class])
		}
		if !(weights[class] > 0) || math.IsInf(weights[class], 0) {
			return nil, fmt.Errorf("the weight of class %d is not a positive number", class)
		}
		mixed = mixed || class != p.Y[0]
	}
	if !mixed {
		return nil, errors.New("all the training rows have one class; a model needs rows of at least two")
	}
	return weights, nil
}

// Probabilities turns scores into shares of 1, in place, by the softmax. It
// returns the log of the sum of their exponentials.
func Probabilities(scores []float64) float64 {
	top, sum := math.Inf(-1), 0.0
	for _, s := range scores {
		top = max(top, s)
	}
	for i, s := range scores {
		if scores[i] = 1; s != top {
			scores[i] = math.Exp(s - top)
		}
		sum += scores[i]
	}
	for i := range scores {
		scores[i] /= sum
	}
	return top + math.Log(sum)
}
