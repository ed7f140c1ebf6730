package coinjoin

import (
	"slices"

	"github.com/assay-btc/assay/internal/script"
)

// A Tx0 is the transaction with which one owner prepares inputs for Whirlpool.
const (
	tx0MaxOthers = 3  // beside those inputs: the OP_RETURN, the coordinator's fee and change
	tx0FeeShare  = 20 // the fee is at most a twentieth of the pool's value
)

// premix returns the outputs that a Tx0 would prepare for a pool, or none.
func (s *WhirlpoolSettings) premix(tx *Tx, groups []group, pool int64) group {
	premix := commonest(groups, pool+1, pool+s.MaxPremium)
	if len(tx.Outputs)-premix.count > tx0MaxOthers {
		return group{}
	}
	return premix
}

// isTx0 keeps a small Tx0, which has JoinMarket's shape, from the rules.
func (d *Detector) isTx0(tx *Tx, groups []group) bool {
	s := &d.settings.Whirlpool
	return len(groups) <= 1+tx0MaxOthers && countType(tx.Outputs, script.NullData) == 1 &&
		slices.ContainsFunc(s.Pools, func(pool int64) bool { return s.premix(tx, groups, pool).count > 0 })
}

// Tx0 returns the pool for which tx prepares inputs, and how many, or else 0.
// Naming a Tx0 takes more than isTx0 does, which many payments with an
// OP_RETURN pass: Whirlpool's script type, its launch date and its fee.
func (d *Detector) Tx0(tx *Tx) (pool int64, premixes int) {
	if countType(tx.Outputs, script.NullData) != 1 || countType(tx.Outputs, script.P2WPKH) != len(tx.Outputs)-1 ||
		tx.Time != 0 && tx.Time < d.launch[Whirlpool] {
		return 0, 0
	}
	s, groups := &d.settings.Whirlpool, d.tally.groupByValue(tx.Outputs)
	for _, pool := range s.Pools {
		if premix := s.premix(tx, groups, pool); premix.count > 0 && commonest(groups, 1, pool/tx0FeeShare).count > 0 {
			return pool, premix.count
		}
	}
	return 0, 0
}
