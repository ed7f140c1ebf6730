package evaluate

import (
	"cmp"
	"math"
	"slices"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/dataset"
)

// curvePoints bounds the points of a curve, apart from its ends.
const curvePoints = 300

// threshold counts the rows in and out of a class whose score is at least some value.
type threshold struct{ in, out float64 }

// ranking has a threshold that no row passes, and one for each distinct score, highest first.
type ranking []threshold

func rank(y []int32, p dataset.Matrix, class int32) ranking {
	var in, out []float32
	for row, c := range y {
		if score := p.Row(row)[class]; c == class {
			in = append(in, score)
		} else {
			out = append(out, score)
		}
	}
	slices.Sort(in)
	slices.Sort(out)
	r := ranking{{}}
	for i, o := len(in), len(out); i > 0 || o > 0; {
		var score float32
		if o == 0 || i > 0 && cmp.Less(out[o-1], in[i-1]) {
			score = in[i-1]
		} else {
			score = out[o-1]
		}
		for i > 0 && !cmp.Less(in[i-1], score) {
			i--
		}
		for o > 0 && !cmp.Less(out[o-1], score) {
			o--
		}
		r = append(r, threshold{float64(len(in) - i), float64(len(out) - o)})
	}
	return r
}

func (r ranking) all() threshold { return r[len(r)-1] }

func (t threshold) precision() float64 { return t.in / (t.in + t.out) }

func (r ranking) rocArea() *float64 {
	var area float64
	for i, t := range r[1:] {
		area += (t.out - r[i].out) * (t.in + r[i].in) / 2
	}
	return ratio(area, r.all().in*r.all().out)
}

func (r ranking) averagePrecision() *float64 {
	var sum float64
	for i, t := range r[1:] {
		sum += (t.in - r[i].in) * t.precision()
	}
	return ratio(sum, r.all().in)
}

// curves are nil unless there are rows both in and out of the class.
func (r ranking) curves() (roc, pr *assayv1.Curve) {
	all := r.all()
	if all.in == 0 || all.out == 0 {
		return nil, nil
	}
	roc = thin(len(r), func(i int) (x, y float64) { return r[i].out / all.out, r[i].in / all.in })
	pr = thin(len(r), func(i int) (x, y float64) { return r[i].in / all.in, r[max(i, 1)].precision() })
	return roc, pr
}

// thin keeps a curve's ends, and points spread evenly along its length.
func thin(n int, point func(int) (x, y float64)) *assayv1.Curve {
	along := make([]float64, n)
	for i := 1; i < n; i++ {
		x0, y0 := point(i - 1)
		x, y := point(i)
		along[i] = along[i-1] + math.Abs(x-x0) + math.Abs(y-y0)
	}
	// Both ends of a long stretch are kept, so that it is drawn where it lies.
	mark := func(i int) int { return int(along[i] / along[n-1] * curvePoints / 2) }
	curve := new(assayv1.Curve)
	for i := range n {
		if n <= curvePoints || i == 0 || i == n-1 || along[n-1] > 0 && mark(i-1) != mark(i+1) {
			x, y := point(i)
			curve.X, curve.Y = append(curve.X, x), append(curve.Y, y)
		}
	}
	return curve
}
