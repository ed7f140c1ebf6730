package unsupervised

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// PCA is the principal components of some points, the widest first.
type PCA struct {
	Mean []float64
	// Axes has a unit vector for each component, whose largest entry is positive.
	Axes      Points
	Variances []float64
}

// FitPCA takes at least two points.
func FitPCA(x Points) (*PCA, error) {
	var covariance mat.SymDense
	var eigen mat.EigenSym
	var vectors mat.Dense
	stat.CovarianceMatrix(&covariance, mat.NewDense(x.Len(), x.Width, x.Values), nil)
	if !eigen.Factorize(&covariance, true) {
		return nil, errors.New("the principal components did not converge")
	}
	eigen.VectorsTo(&vectors)
	mean, _ := x.Means(make([]int, x.Len()), 1)
	p := &PCA{mean.Values, NewPoints(x.Width, x.Width), eigen.Values(nil)}
	slices.Reverse(p.Variances)
	for i := range x.Width {
		axis := mat.Col(p.Axes.Row(i), x.Width-1-i, &vectors)
		floats.Scale(math.Copysign(1, slices.Max(axis)+slices.Min(axis)), axis)
		p.Variances[i] = max(p.Variances[i], 0)
	}
	return p, nil
}

// Share is the part of all the variance that the first n components hold.
func (p *PCA) Share(n int) float64 {
	if all := floats.Sum(p.Variances); all > 0 && n < len(p.Variances) {
		return floats.Sum(p.Variances[:n]) / all
	}
	return 1
}

// Enough is the fewest components that hold a share of the variance.
func (p *PCA) Enough(share float64) (n int) {
	for n = 1; n < len(p.Variances) && p.Share(n) < share; {
		n++
	}
	return n
}

// Project gives the points in the first n components.
func (p *PCA) Project(x Points, n int) Points {
	projected, centred := NewPoints(x.Len(), n), make([]float64, x.Width)
	for i := range x.Len() {
		floats.SubTo(centred, x.Row(i), p.Mean)
		for c := range n {
			projected.Row(i)[c] = floats.Dot(centred, p.Axes.Row(c))
		}
	}
	return projected
}
