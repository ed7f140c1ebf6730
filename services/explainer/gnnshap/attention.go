package gnnshap

import (
	"math"

	"github.com/assay-btc/assay/services/trainer/nn"
	"github.com/assay-btc/assay/services/trainer/nn/kernel"
)

// attention shares each head's weight among the terms of each sum.
func (b *batch) attention(s *sums, scores []float32, heads int) []float32 {
	shares, bounds := b.take(len(s.from)*heads), append(s.starts, int32(len(s.from))) //nolint:gocritic // the starts stay as they are
	for i, first := range s.starts {
		from := s.from[first:bounds[i+1]]
		mine := shares[int(first)*heads:][:len(from)*heads]
		for h, target := range scores[(2*int(from[0])+1)*heads:][:heads] {
			top := float32(-math.MaxFloat32)
			for _, row := range from {
				top = max(top, scores[2*heads*int(row)+h])
			}
			top = leaky(top + target)
			for e, row := range from {
				mine[e*heads+h] = leaky(scores[2*heads*int(row)+h]+target) - top
			}
		}
	}
	kernel.Exp(shares)
	for i, first := range s.starts {
		mine := shares[int(first)*heads : int(bounds[i+1])*heads]
		for h := range heads {
			var sum float32
			for e := h; e < len(mine); e += heads {
				sum += mine[e]
			}
			inverse := 1 / sum
			for e := h; e < len(mine); e += heads {
				mine[e] *= inverse
			}
		}
	}
	return shares
}

func leaky(score float32) float32 {
	return score * [2]float32{1, nn.NegativeSlope}[math.Float32bits(score)>>31]
}
