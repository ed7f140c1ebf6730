package actors

import (
	"github.com/assay-btc/assay/internal/simulate/draw"
	"github.com/assay-btc/assay/internal/simulate/forge"
	"github.com/assay-btc/assay/internal/simulate/truth"
)

// mixerKinds gives each mixer its script type in turn: half of them use P2SH.
var mixerKinds = []forge.Kind{forge.P2SHWitness, forge.P2WPKH, forge.P2SHMultisig, forge.P2TR}

// mixerRound returns the nth round of the custodial mixers, who take turns.
func (w *World) mixerRound(n int) *round {
	mixers := w.named[truth.Mixer]
	n %= len(mixers)
	r := &round{
		operator: mixers[n], kind: mixerKinds[n%len(mixerKinds)],
		value: w.rand.Amount(6*btc, 12*btc), chains: []*peelChain{w.mixerChain()},
	}
	if w.rand.OneIn(5) {
		r.chains = append(r.chains, w.mixerChain())
	}
	return r
}

// timelyChain returns n steps whose median gap is sure to suit the mixer rule.
// A wait of 21 to 45 minutes ends within 79, and only one step in nine strays.
func (w *World) timelyChain(n int) *peelChain {
	lo := w.rand.Between(21, 37)
	c := w.newPeelChain(n, lo, lo+8)
	for i := 4; i < n; i += 9 {
		c.steps[i].wait = draw.From(&w.rand, 0, minute, 100*minute)
	}
	return c
}

// mixerChain has at least shortestChain payouts, and up to three anomalies between them.
func (w *World) mixerChain() *peelChain {
	anomalies := w.rand.Below(lastAnomaly)
	c := w.timelyChain(shortestChain + w.rand.Skewed(36) + anomalies)
	for anomalies > 0 {
		if s := &c.steps[w.rand.Between(1, len(c.steps)-2)]; s.shape == peel {
			s.shape = draw.From(&w.rand, doublePeel, doublePeel, move)
			anomalies--
		}
	}
	return c
}
