// Package unsupervised finds principal components and clusters. No result
// depends on the number of threads.
package unsupervised

import "math"

// Points is rows of finite values, one row after another.
type Points struct {
	Width  int
	Values []float64
}

// NewPoints are all zero.
func NewPoints(rows, width int) Points { return Points{width, make([]float64, rows*width)} }

// Len counts the rows.
func (p Points) Len() int { return len(p.Values) / p.Width }

// Row shares its memory.
func (p Points) Row(i int) []float64 { return p.Values[i*p.Width : (i+1)*p.Width] }

// First is up to n rows, which share their memory.
func (p Points) First(n int) Points { return Points{p.Width, p.Values[:min(n, p.Len())*p.Width]} }

// Nearest gives the first of the rows that are nearest to x, and the square of its distance.
func (p Points) Nearest(x []float64) (row int, least float64) {
	least = math.Inf(1)
	for i := range p.Len() {
		if d := squared(x, p.Row(i)); d < least {
			row, least = i, d
		}
	}
	return row, least
}

// Means gives the mean and the size of each of k clusters of the first
// len(clusters) rows. An empty cluster's mean is zero.
func (p Points) Means(clusters []int, k int) (means Points, sizes []int) {
	means, sizes = NewPoints(k, p.Width), make([]int, k)
	for i, c := range clusters {
		addScaled(means.Row(c), 1, p.Row(i))
		sizes[c]++
	}
	for i := range means.Values {
		means.Values[i] /= float64(max(sizes[i/p.Width], 1))
	}
	return means, sizes
}

// squared keeps two sums, so that an addition need not wait for the last.
func squared(a, b []float64) float64 {
	var even, odd float64
	b = b[:len(a)]
	for i := 1; i < len(a); i += 2 {
		d, e := a[i-1]-b[i-1], a[i]-b[i]
		even, odd = even+d*d, odd+e*e
	}
	if last := len(a) - 1; last&1 == 0 {
		even += (a[last] - b[last]) * (a[last] - b[last])
	}
	return even + odd
}

func addScaled(sum []float64, scale float64, x []float64) {
	sum = sum[:len(x)]
	for i, v := range x {
		sum[i] += scale * v
	}
}
