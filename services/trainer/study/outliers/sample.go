package outliers

import "math/rand/v2"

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
	s.random.Shuffle(len(s.held), func(i, j int) { s.held[i], s.held[j] = s.held[j], s.held[i] })
	return s.held
}
