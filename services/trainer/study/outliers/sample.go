package outliers

import (
	"math/rand/v2"

	"github.com/assay-btc/assay/services/trainer/dataset"
)

// sample is an even draw from a stream of payments, by reservoir sampling.
type sample struct {
	size, seen int
	random     *rand.Rand
	held       []payment
}

func newSample(size int, seed uint64) *sample {
	return &sample{size: size, random: rand.New(rand.NewPCG(seed, 0))}
}

func (s *sample) offer(p *payment) {
	if s.seen++; len(s.held) < s.size {
		s.held = append(s.held, *p)
	} else if at := s.random.IntN(s.seen); at < s.size {
		s.held[at] = *p
	}
}

// payments shuffles them, so that any first few are a fair sample too.
func (s *sample) payments() []payment {
	dataset.Shuffle(s.random, s.held)
	return s.held
}
