package treeshap

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Probability rescales log-odds values by one positive factor, so that they add
// up from the base's probability to the row's.
func Probability(base float64, values []float64) (float64, []float64) {
	// The sigmoid's rise over its run, in a form that holds as the run nears 0.
	end := base + floats.Sum(values)
	slope := sigmoid(max(base, end)) * sigmoid(-min(base, end)) * meanDecay(math.Abs(end-base))
	return sigmoid(base), floats.ScaleTo(make([]float64, len(values)), slope, values)
}

func sigmoid(logOdds float64) float64 { return 1 / (1 + math.Exp(-logOdds)) }

// meanDecay is the mean of exp(-t) for t from 0 to run.
func meanDecay(run float64) float64 {
	if run == 0 {
		return 1
	}
	return -math.Expm1(-run) / run
}

// rivalScore is what a class's score exceeds by its log-odds.
func rivalScore(scores []float64, class int) float64 {
	return floats.LogSumExp(slices.Concat(scores[:class], scores[class+1:]))
}

// againstRivals turns a row's values of each class's score into those of one
// class's log-odds, in place. Each rival counts by its mean share of the rivals'
// odds between the base and the row, which makes the sum exact. A lone rival counts fully.
func againstRivals(base []float64, byClass [][][]float64, row, class int) []float64 {
	scores := make([]float64, len(base))
	for c, values := range byClass {
		scores[c] = base[c] + floats.Sum(values[row])
	}
	from, to, own := rivalScore(base, class), rivalScore(scores, class), byClass[class][row]
	for c, values := range byClass {
		if c != class {
			share := math.Exp(max(base[c], scores[c])-max(from, to)) * meanDecay(math.Abs(scores[c]-base[c])) / meanDecay(math.Abs(to-from))
			floats.AddScaled(own, -share, values[row])
		}
	}
	return own
}
