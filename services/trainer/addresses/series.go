package addresses

import (
	"math"
)

// series sums values up. With none, its figures are NaN, but for the sum.
type series struct{ n, centre, squares, low, high float64 }

func (s *series) add(v float64) {
	if s.n == 0 {
		s.low, s.high = v, v
	}
	s.n++
	step := v - s.centre
	s.centre += step / s.n
	s.squares, s.low, s.high = s.squares+step*(v-s.centre), min(s.low, v), max(s.high, v)
}

func (s *series) known(v float64) float64 {
	if s.n == 0 {
		return math.NaN()
	}
	return v
}

func (s *series) sum() float64       { return math.Round(s.centre * s.n) }
func (s *series) mean() float64      { return s.known(s.centre) }
func (s *series) least() float64     { return s.known(s.low) }
func (s *series) most() float64      { return s.known(s.high) }
func (s *series) deviation() float64 { return math.Sqrt(s.squares / s.n) }
