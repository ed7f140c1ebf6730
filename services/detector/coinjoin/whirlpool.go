package coinjoin

import (
	"slices"

	"github.com/assay-btc/assay/internal/script"
)

// WhirlpoolSettings describes a round that turns n inputs into n outputs of a
// pool's value. Amounts are in satoshis.
type WhirlpoolSettings struct {
	Launch     Date    `json:"launch"`
	Confidence int     `json:"confidence"`
	MinInputs  int     `json:"min_inputs"`
	MaxInputs  int     `json:"max_inputs"`
	Pools      []int64 `json:"pools"`
	// MinRemixes is how many inputs must hold exactly the pool's value.
	MinRemixes int `json:"min_remixes"`
	// MaxPremium is how far above it a new input, which pays the miner, may be.
	MaxPremium int64 `json:"max_premium"`
}

func (s *WhirlpoolSettings) validate(c *checker) {
	c.date("whirlpool.launch", s.Launch)
	c.confidence("whirlpool.confidence", s.Confidence)
	c.count("whirlpool.min_inputs", s.MinInputs, 2)
	c.count("whirlpool.max_inputs", s.MaxInputs, s.MinInputs)
	c.within("whirlpool.min_remixes", int64(s.MinRemixes), 0, int64(s.MaxInputs))
	c.amount("whirlpool.max_premium", s.MaxPremium, 0)
	for _, pool := range s.Pools {
		c.amount("whirlpool.pools", pool, 1)
	}
}

func (s *WhirlpoolSettings) fits(inputs, outputs int) bool {
	return inputs == outputs && inputs >= s.MinInputs && inputs <= s.MaxInputs
}

func (d *Detector) whirlpool(tx *Tx, groups []group) Match {
	s := &d.settings.Whirlpool
	if !s.fits(len(tx.Inputs), len(tx.Outputs)) || len(groups) != 1 || !slices.Contains(s.Pools, groups[0].value) {
		return Match{}
	}
	pool, remixes := groups[0].value, 0
	for _, in := range tx.Inputs {
		switch {
		case in.Type == script.Unknown || in.Value == pool:
			remixes++
		case in.Value < pool || in.Value > pool+s.MaxPremium:
			return Match{}
		}
	}
	if remixes < s.MinRemixes {
		return Match{}
	}
	return groups[0].match(Whirlpool, s.Confidence)
}
