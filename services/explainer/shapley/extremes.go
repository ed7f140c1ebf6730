package shapley

import (
	"cmp"
	"math"
	"slices"
)

// What the two fidelities take away.
const (
	topPlayers   = 10
	weakestShare = 30 // percent
)

// Extremes gives the players that do most for a class, and those that do least either way.
func Extremes(support []float64) (top, weakest []int) {
	sizes, n := make([]float64, len(support)), len(support)
	for i, v := range support {
		sizes[i] = math.Abs(v)
	}
	return Ranked(support)[:min(n, topPlayers)], Ranked(sizes)[n-n*weakestShare/100:]
}

// Ranked lists places by their values, highest and then earliest first.
func Ranked(values []float64) []int {
	order := make([]int, len(values))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(values[b], values[a]), a-b) })
	return order
}
