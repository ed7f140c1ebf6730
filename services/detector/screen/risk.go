package screen

import (
	"math"

	"github.com/assay-btc/assay/internal/labels"
)

// Share is an exposure's part of all that the subject received, or sent.
func (r *Result) Share(e *Exposure) float64 { return r.share(e, e.Value) }

func (r *Result) share(e *Exposure, value int64) float64 {
	total := r.Received
	if e.Sending {
		total = r.Sent
	}
	return min(float64(value)/float64(max(total, 1)), 1)
}

// Risk is that of one exposure: weight, times share, times the decay of each further hop.
func (s *Settings) Risk(r *Result, e *Exposure) int {
	return percent(s.Weights[e.Category] * r.share(e, e.Value-e.Dust) * math.Pow(s.Decay, float64(e.Hops-1)))
}

// EntityRisk is that of an address whose entity is listed.
func (s *Settings) EntityRisk(c labels.Category) int { return percent(s.Weights[c] * s.EntityFactor) }

// percent rounds up, so that any exposure but dust shows.
func percent(x float64) int {
	if x <= 0 {
		return 0
	}
	return max(1, int(math.Ceil(100*x-1e-9)))
}
