package actors

import (
	"github.com/assay-btc/assay/internal/simulate/draw"
	"github.com/assay-btc/assay/internal/simulate/truth"
)

var flaws = []string{
	truth.TooShort, truth.TooFast, truth.TooSlow, truth.BelowOneBTC,
	truth.EvenSplit, truth.ChangesType, truth.TooManyAnomalies,
}

// lookAlikeRound has an honest service pay its customers just as a mixer would, but for one flaw.
func (w *World) lookAlikeRound(flaw string) *round {
	r := &round{
		operator: w.popular(draw.From(&w.rand, w.exchanges, w.gambling, w.markets)),
		kind:     draw.From(&w.rand, mixerKinds...), flaw: flaw, value: w.rand.Amount(4*btc, 10*btc),
	}
	n := w.rand.Between(shortestChain+3, shortestChain+15)
	c := w.timelyChain(n)
	every := func(period int, s shape) {
		for i := period; i < n-1; i += period {
			c.steps[i].shape = s
		}
	}
	switch flaw {
	case truth.TooShort:
		c.steps = c.steps[:shortestChain-1-w.rand.Skewed(2)*w.rand.Below(20)]
	case truth.TooFast:
		c = w.newPeelChain(n, 1, 1)
	case truth.TooSlow:
		c = w.newPeelChain(shortestChain+1, 81, 84)
	case truth.BelowOneBTC:
		r.value, c.floor = w.rand.Amount(btc*4/10, btc*6/10), btc/10
	case truth.EvenSplit:
		// Were every step even, the chain would soon be under 1 BTC as well.
		r.value, c.floor = 14*btc, 12*btc
		every(8, evenPeel)
	case truth.ChangesType:
		every(w.rand.Between(1, 8), switchPeel)
	case truth.TooManyAnomalies:
		for i := 1; i <= lastAnomaly; i++ { // the fourth cuts it into two short chains
			c.steps[i*n/6].shape = doublePeel
		}
	}
	r.chains = []*peelChain{c}
	return r
}
