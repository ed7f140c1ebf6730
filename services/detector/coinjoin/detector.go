package coinjoin

import (
	"slices"

	"github.com/assay-btc/assay/internal/script"
)

// Detector applies the rules. It keeps scratch space, so it is not safe for
// concurrent use.
type Detector struct {
	settings     Settings
	launch       [JoinMarket + 1]int64 // Unix seconds by family; 0 off mainnet
	coordinators []uint64
	standard     []int64 // Wasabi 2's denominations, rising
	tally        tally
}

// New returns a detector for settings that pass Validate. Launch dates limit
// the rules only if mainnet is set. coordinators holds the Owner ids of those
// CoordinatorAddresses that the caller knows.
func New(s Settings, mainnet bool, coordinators []uint64) *Detector {
	s.Whirlpool.Pools = slices.Clone(s.Whirlpool.Pools)
	d := &Detector{
		settings:     s,
		coordinators: slices.DeleteFunc(slices.Clone(coordinators), func(id uint64) bool { return id == 0 }),
		standard:     s.Wasabi2.standardValues(),
	}
	if mainnet {
		d.launch[Whirlpool], _ = s.Whirlpool.Launch.unix()
		d.launch[Wasabi1], _ = s.Wasabi1.Launch.unix()
		d.launch[Wasabi2], _ = s.Wasabi2.Launch.unix()
		d.launch[JoinMarket], _ = s.JoinMarket.Launch.unix()
	}
	return d
}

// Possible reports whether any transaction with these counts can match. It
// depends on the settings alone, not on the network or the coordinators.
func (d *Detector) Possible(inputs, outputs int) bool {
	s := &d.settings
	return s.Whirlpool.fits(inputs, outputs) || s.Wasabi1.fits(inputs, outputs) ||
		s.Wasabi2.fits(inputs, outputs) || s.JoinMarket.fits(inputs, outputs)
}

// Detect returns the first family that tx fits. Once it has seen a transaction
// as large, it allocates nothing.
func (d *Detector) Detect(tx *Tx) Match {
	if !d.Possible(len(tx.Inputs), len(tx.Outputs)) {
		return Match{}
	}
	groups := d.tally.groupByValue(tx.Outputs)
	if d.isTx0(tx, groups) {
		return Match{}
	}
	for _, rule := range rules {
		m := rule(d, tx, groups)
		if m.Family == None || tx.Time != 0 && tx.Time < d.launch[m.Family] {
			continue
		}
		if countType(tx.Inputs, script.Unknown) > 0 {
			m.Confidence -= uint8(d.settings.UnknownInputPenalty)
		}
		return m
	}
	return Match{}
}

var rules = [...]func(*Detector, *Tx, []group) Match{
	(*Detector).whirlpool, (*Detector).wasabi1, (*Detector).wasabi2, (*Detector).joinMarket,
}
