package trace

import (
	"testing"
	"time"

	"github.com/btcsuite/btcd/wire/v2"

	"github.com/assay-btc/assay/e2e/craft"
)

const btc = craft.BTC

// story is a chain whose addresses have names.
type story struct {
	*craft.Chain
	t   *testing.T
	out map[string]*wire.TxOut
}

func newStory(t *testing.T) *story { return &story{craft.New(), t, map[string]*wire.TxOut{}} }

func (s *story) to(name string, value int64) *wire.TxOut {
	if s.out[name] == nil {
		s.out[name] = s.P2WPKH(0)
	}
	return wire.NewTxOut(value, s.out[name].PkScript)
}

// pay mines one transaction, a day after the last.
func (s *story) pay(coins []wire.OutPoint, outputs ...*wire.TxOut) []wire.OutPoint {
	tx := craft.Spend(coins, outputs...)
	s.Mine(24*time.Hour, tx)
	return craft.Coins(tx)
}

func (s *story) address(name string) string { return address(s.t, s.out[name]) }
