package evaluate

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/assay-btc/assay/services/trainer/dataset"
)

// perplexity is about how many neighbours a row attends to.
const perplexity = 30

// link pulls two rows together. The weights of all links sum to a half.
type link struct {
	to     int32
	weight float32
}

// standardised centres and scales each column, and damps its outliers, since
// amounts have long tails. A value that is missing or infinite becomes the mean.
func standardised(x dataset.Matrix) dataset.Matrix {
	z := dataset.NewMatrix(x.Rows, x.Cols)
	for col := range x.Cols {
		known := func(yield func(int, float64) bool) {
			for i := col; i < len(x.Data); i += x.Cols {
				if v := float64(x.Data[i]); !math.IsNaN(v) && !math.IsInf(v, 0) && !yield(i, v) {
					return
				}
			}
		}
		var n, mean, squares float64
		for _, v := range known {
			n++
			d := v - mean
			mean += d / n
			squares += d * (v - mean)
		}
		if squares > 0 {
			for i, v := range known {
				z.Data[i] = float32(math.Asinh((v - mean) / math.Sqrt(squares/n)))
			}
		}
	}
	return z
}

// affinities links each row to its nearest.
func affinities(ctx context.Context, x dataset.Matrix) ([][]link, error) {
	links, others := make([][]link, x.Rows), make([]link, 0, x.Rows)
	for i := range links {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		others = others[:0]
		for j := 1; j < x.Rows; j++ { // from the next row on, so that equal rows do not all choose the same few
			other := (i + j) % x.Rows
			others = append(others, link{int32(other), squaredDistance(x.Row(i), x.Row(other))})
		}
		slices.SortFunc(others, func(a, b link) int { return cmp.Compare(a.weight, b.weight) })
		links[i] = slices.Clone(others[:min(3*perplexity, len(others))])
		weigh(links[i], 1/float64(2*x.Rows))
	}
	return links, nil
}

func squaredDistance(a, b []float32) (sum float32) {
	for i, v := range a {
		sum += (v - b[i]) * (v - b[i])
	}
	return sum
}

// weigh turns rising squared distances into Gaussian weights with a sum. It finds
// by bisection the width whose perplexity is a third of their number.
func weigh(links []link, sum float64) {
	weights, entropy := make([]float64, len(links)), math.Log(max(float64(len(links))/3, 1))
	var total float64
	for low, high := -30.0, 30.0; high-low > 1e-3; {
		middle := (low + high) / 2
		sharpness, energy := math.Exp(middle), 0.0
		total = 0
		for i, l := range links {
			e := sharpness * float64(l.weight-links[0].weight)
			weights[i] = math.Exp(-min(e, 40))
			total, energy = total+weights[i], energy+e*weights[i]
		}
		if math.Log(total)+energy/total > entropy {
			low = middle
		} else {
			high = middle
		}
	}
	for i := range links {
		links[i].weight = float32(weights[i] / total * sum)
	}
}
