package scan

import (
	"slices"
	"time"

	"github.com/btcsuite/btcd/chaincfg/v2"
	"github.com/btcsuite/btcd/wire/v2"

	"github.com/assay-btc/assay/e2e/craft"
	"github.com/assay-btc/assay/e2e/oracle"
)

const (
	btc    = craft.BTC
	payout = btc / 100
	pace   = 30 * time.Minute
)

// peel crafts a chain of payouts, a block to each step.
type peel struct {
	*craft.Chain
	front              []wire.OutPoint
	value              int64
	keep               func(*craft.Chain, int64) *wire.TxOut // makes the larger output
	payouts, anomalies []string
	recipients         []string
}

func newPeel(c *craft.Chain, value int64, keep func(*craft.Chain, int64) *wire.TxOut) *peel {
	return &peel{Chain: c, front: c.Mint(keep(c, value)), value: value, keep: keep}
}

func p2shPeel(c *craft.Chain) *peel { return newPeel(c, 100*btc, (*craft.Chain).P2SH) }

func (p peel) fork() *peel {
	p.Chain, p.payouts = p.Fork(), slices.Clone(p.payouts)
	return &p
}

// step spends the front to some outputs, and to a last one that is the new front.
func (p *peel) step(gap time.Duration, outputs ...*wire.TxOut) string {
	for _, out := range outputs {
		p.value -= out.Value
	}
	tx := craft.Spend(p.front, append(outputs, p.keep(p.Chain, p.value))...)
	p.Mine(gap, tx)
	p.front = craft.Coins(tx)[len(outputs):]
	return tx.TxID()
}

func (p *peel) payOnce(gap time.Duration, value int64) *peel {
	out := p.P2WPKH(value)
	p.payouts, p.recipients = append(p.payouts, p.step(gap, out)), append(p.recipients, addressOf(out))
	return p
}

// pay makes n payouts, whose gaps take turns.
func (p *peel) pay(n int, gaps ...time.Duration) *peel {
	for i := range n {
		p.payOnce(gaps[i%len(gaps)], payout)
	}
	return p
}

// stray makes n steps that are no candidates.
func (p *peel) stray(n int) *peel {
	for range n {
		p.anomalies = append(p.anomalies, p.step(pace, p.P2WPKH(payout), p.P2WPKH(2*payout)))
	}
	return p
}

// gather is a step that spends the front with other coins, to one output.
func (p *peel) gather(others []wire.OutPoint) string {
	p.front = slices.Concat(p.front, others)
	return p.step(pace)
}

func (p *peel) smallCoins(n int) []wire.OutPoint {
	var outputs []*wire.TxOut
	for range n {
		outputs = append(outputs, p.P2SH(payout))
	}
	return p.Mint(outputs...)
}

func addressOf(out *wire.TxOut) string {
	_, address := oracle.Describe(out.PkScript, &chaincfg.RegressionNetParams)
	return address
}
