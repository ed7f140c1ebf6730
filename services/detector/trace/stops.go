package trace

import (
	"context"
	"slices"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
)

// Reason is why a trace ends at a coin.
type Reason uint8

// The reasons. From HopLimit on, the trace was cut short.
const (
	goesOn Reason = iota
	Unspent
	Unspendable
	Coinbase
	Service
	UnnamedService
	CoinJoin
	Mixer
	Target
	HopLimit
	TimeLimit
	AmountLimit
	SizeLimit
	BeforeGraph
	UnknownInputs
	NotFollowed
)

var reasonNames = []string{
	"", "unspent", "unspendable", "coinbase", "service", "unnamed-service", "coinjoin", "mixer", "target",
	"hop-limit", "time-limit", "amount-limit", "size-limit", "before-graph", "unknown-inputs", "not-followed",
}

func (r Reason) String() string { return reasonNames[r] }

// Open reports whether the funds went on from there, unfollowed.
func (r Reason) Open() bool { return r >= HopLimit }

// ParseStop reads the name of a reason that a trace can be told to pass.
func ParseStop(name string) (Reason, bool) {
	r := Reason(slices.Index(reasonNames, name))
	return r, r >= Service && r <= Mixer
}

// stop says why funds cannot be followed through a transaction, if they cannot.
func (g *Ground) stop(tx *schema.Transaction, coinJoin bool) Reason {
	switch {
	case len(tx.In) == 0:
		return Coinbase
	case g.Mixers.txs[tx.Pos] != nil:
		return Mixer
	case coinJoin:
		return CoinJoin
	}
	return goesOn
}

// Meet reads the transaction that each input, or each output, belongs to. The
// positions must be in order. It returns each transaction once.
func (g *Ground) Meet(ctx context.Context, at []schema.Pos, backward bool) (txs []schema.Transaction, coinJoins []bool, err error) {
	var positions []schema.Pos
	if backward {
		var rows []schema.Output
		rows, err = graph.Get(ctx, g.View, schema.Outputs, at)
		positions = graph.Column(rows, func(o *schema.Output) schema.Pos { return o.Tx })
	} else {
		var rows []schema.Input
		rows, err = graph.Get(ctx, g.View, schema.Inputs, at)
		positions = graph.Column(rows, func(in *schema.Input) schema.Pos { return in.Tx })
	}
	if err != nil {
		return nil, nil, err
	}
	if txs, err = g.Transactions(ctx, slices.Compact(positions)); err != nil {
		return nil, nil, err
	}
	var shared []graph.Range
	var items []int
	for i := range txs {
		if len(txs[i].In) > 1 {
			shared, items = append(shared, graph.Range{From: txs[i].Pos, To: txs[i].Pos}), append(items, i)
		}
	}
	coinJoins = make([]bool, len(txs))
	return txs, coinJoins, graph.Scan(ctx, g.View, schema.CoinJoins, shared, func(i int, _ *schema.CoinJoin, _ []byte) { coinJoins[items[i]] = true })
}
