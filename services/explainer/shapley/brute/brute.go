// Package brute gives Shapley values by their definition, for tests to compare with.
package brute

import (
	"math/bits"

	"gonum.org/v1/gonum/stat/combin"
)

// Values averages what each player adds to the others. Player i is bit i of a set.
func Values(players int, worth func(set int) float64) []float64 {
	values, table := make([]float64, players), make([]float64, 1<<players)
	for set := range table {
		table[set] = worth(set)
		size := bits.OnesCount(uint(set))
		for player := range players {
			if without := set &^ (1 << player); without != set {
				values[player] += (table[set] - table[without]) / float64(players*combin.Binomial(players-1, size-1))
			}
		}
	}
	return values
}
