package actors

import (
	"encoding/csv"
	"io"
	"slices"

	"github.com/assay-btc/assay/internal/simulate/forge"
	"github.com/assay-btc/assay/internal/simulate/truth"
)

// record is what happened, by transaction number: txids exist only once the forge is done.
type record struct {
	rounds                       []*round
	thefts                       []*theft
	coinJoins                    map[string][]uint32
	tx0s, equalPayouts, payJoins []uint32
	trades                       int64
	abandoned                    int // rounds whose remainder stays unspent
}

// namer turns numbers into text.
type namer struct {
	chain *forge.Chain
	seed  uint64
}

func (n namer) txid(tx uint32) string { return n.chain.Txids[tx].String() }

func (n namer) address(a forge.Address) string { return a.Text(n.seed) }

func each[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// Truth returns the ground truth of the chain that was forged from this world's blocks.
func (w *World) Truth(chain *forge.Chain) *truth.Truth {
	n, r := namer{chain, w.config.Seed}, &w.record
	t := &truth.Truth{
		Format: truth.Format, Simulated: true, Seed: w.config.Seed, Totals: w.totals,
		Thefts: each(r.thefts, n.theft), CoinJoins: map[string][]string{}, Trades: r.trades,
		Tx0s: each(r.tx0s, n.txid), EqualPayouts: each(r.equalPayouts, n.txid), PayJoins: each(r.payJoins, n.txid),
		Owners: each(w.services, func(s service) truth.Owner {
			return truth.Owner{ID: s.id, Name: s.name, Category: s.category}
		}),
	}
	t.Totals.Bytes, t.Totals.Tip = chain.Bytes, chain.Tip.String()
	for _, hash := range chain.Stale {
		t.StaleBlocks = append(t.StaleBlocks, hash.String())
	}
	for family, txs := range r.coinJoins {
		t.CoinJoins[family] = each(txs, n.txid)
	}
	for _, round := range r.rounds {
		if round.flaw == "" {
			t.Mixers = append(t.Mixers, n.chains(round)...)
		} else {
			t.LookAlikes = append(t.LookAlikes, n.chains(round)...)
		}
	}
	return t
}

func (n namer) chains(r *round) []truth.PeelChain {
	depositors := each(r.depositors, n.address)
	slices.Sort(depositors)
	depositors = slices.Compact(depositors)
	closer := ""
	if r.closer != 0 {
		closer = n.txid(r.closer)
	}
	return each(r.chains, func(c *peelChain) truth.PeelChain {
		return truth.PeelChain{
			Owner: r.operator.id, ScriptType: r.kind.String(), Reason: r.flaw,
			Sweeper: n.txid(r.sweeper), Depositors: depositors, Closer: closer,
			Payouts: each(c.payouts, n.txid), Recipients: each(c.recipients, n.address), Anomalies: each(c.anomalies, n.txid),
		}
	})
}

func (n namer) theft(t *theft) truth.Theft {
	named := truth.Theft{
		Victim: t.victim.id, Thief: t.thief.id, Exchange: t.route[len(t.route)-1].coin.owner,
		Route: each(t.route, func(l leg) truth.Leg {
			c := l.coin
			return truth.Leg{Step: l.step, Txid: n.txid(c.Tx), Vout: uint32(c.Vout), Address: n.address(c.Address), Value: c.Value}
		}),
	}
	if t.round != nil {
		named.Mixer = n.txid(t.round.chains[0].payouts[0])
	}
	return named
}

// WriteLabels writes, as CSV, one address of each named owner that the chain has shown.
func (w *World) WriteLabels(to io.Writer) error {
	rows := [][]string{{"address", "label", "category"}}
	for _, s := range w.services {
		if s.main != 0 {
			rows = append(rows, []string{s.main.Text(w.config.Seed), s.name, truth.Listed(s.category)})
		}
	}
	return csv.NewWriter(to).WriteAll(rows)
}
