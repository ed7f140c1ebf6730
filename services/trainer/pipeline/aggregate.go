package pipeline

import (
	"math"

	"github.com/assay-btc/assay/services/trainer/dataset"
)

// aggregates gives, for the first n rows, each column's mean and then its
// maximum over the row's neighbours. Where none has a value, they are missing.
func aggregates(s *dataset.Set, n int) dataset.Matrix {
	cols := s.X.Cols
	neighbours := make([][]int32, n)
	for _, e := range s.Graph.Edges {
		if int(e.From) < n {
			neighbours[e.From] = append(neighbours[e.From], e.To)
		}
		if int(e.To) < n {
			neighbours[e.To] = append(neighbours[e.To], e.From)
		}
	}
	out := dataset.NewMatrix(n, 2*cols)
	// Sums are wide, so that the order of the edges does not show in the result.
	sums, counts := make([]float64, cols), make([]float64, cols)
	for row, others := range neighbours {
		mean, most := out.Row(row)[:cols], out.Row(row)[cols:]
		clear(sums)
		clear(counts)
		for _, other := range others {
			for c, v := range s.X.Row(int(other)) {
				if !math.IsNaN(float64(v)) {
					if counts[c] == 0 || v > most[c] {
						most[c] = v
					}
					sums[c], counts[c] = sums[c]+float64(v), counts[c]+1
				}
			}
		}
		for c := range cols {
			if mean[c] = float32(sums[c] / counts[c]); counts[c] == 0 {
				most[c] = mean[c]
			}
		}
	}
	return out
}

func aggregateNames(columns []string) (names []string) {
	for _, prefix := range []string{"neighbour_mean_", "neighbour_max_"} {
		for _, column := range columns {
			names = append(names, prefix+column)
		}
	}
	return names
}
