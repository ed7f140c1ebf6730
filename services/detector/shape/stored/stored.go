// Package stored finds shapes in a graph. It works them out from the stored
// columns when it is asked, a segment at a time, and writes nothing.
package stored

import (
	"context"

	"github.com/assay-btc/assay/internal/block"
	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/services/detector/coinjoin"
	"github.com/assay-btc/assay/services/detector/shape"
)

// Finder reads one revision of a graph. It is not safe for concurrent use.
type Finder struct {
	// MaxRounds, if not 0, bounds the steps of a peel chain that are read one by one.
	MaxRounds int

	view       *graph.View
	classifier shape.Classifier
	rows       graph.Contents
	tx         shape.Tx
}

// New takes the CoinJoin settings with which the graph was built.
func New(v *graph.View, s shape.Settings, joins coinjoin.Settings) *Finder {
	return &Finder{view: v, classifier: shape.Classifier{Settings: s, CoinJoins: coinjoin.New(joins, v.Network == "mainnet", nil)}}
}

// Match is a transaction that has a shape.
type Match struct {
	Tx schema.Pos
	shape.Verdict
}

// Matches lists a segment's transactions of one shape, in order.
func (f *Finder) Matches(ctx context.Context, segment *graph.Segment, want shape.Shape) (matches []Match, err error) {
	if err := f.load(ctx, segment, schema.Signings.Name, schema.CoinJoins.Name); err != nil {
		return nil, err
	}
	joins := f.rows.CoinJoins.Rows
	for tx := range f.rows.All() {
		var join schema.CoinJoin
		if len(joins) > 0 && joins[0].Tx == tx.Pos {
			join, joins = joins[0], joins[1:]
		}
		if v := f.classify(&tx.Transaction, tx.Block.Time, f.rows.Signings.Rows[tx.FirstRow:][:len(tx.In)], &join); v.Shape == want {
			matches = append(matches, Match{tx.Pos, v})
		}
	}
	return matches, nil
}

// Verdict judges one transaction, whose block has this time.
func (f *Finder) Verdict(ctx context.Context, tx *schema.Transaction, time int64) (shape.Verdict, error) {
	var signings []schema.Signing
	err := graph.Scan(ctx, f.view, schema.Signings, []graph.Range{graph.InputsOf(&tx.Tx)}, func(_ int, s *schema.Signing, _ []byte) { signings = append(signings, *s) })
	if err != nil {
		return shape.Verdict{}, err
	}
	var join schema.CoinJoin
	err = graph.Scan(ctx, f.view, schema.CoinJoins, graph.Points([]schema.Pos{tx.Pos}), func(_ int, j *schema.CoinJoin, _ []byte) { join = *j })
	return f.classify(tx, time, signings, &join), err
}

// load reads what Contents.All needs of a segment, and some more tables.
func (f *Finder) load(ctx context.Context, segment *graph.Segment, more ...string) error {
	f.rows.Reset()
	return f.rows.Load(ctx, f.view, segment, append(more, schema.Blocks.Name, schema.Txs.Name, schema.Inputs.Name, schema.Outputs.Name)...)
}

func (f *Finder) classify(from *schema.Transaction, time int64, signings []schema.Signing, join *schema.CoinJoin) shape.Verdict {
	tx := &f.tx
	tx.Inputs, tx.Outputs, tx.Sighashes, tx.Time = tx.Inputs[:0], tx.Outputs[:0], tx.Sighashes[:0], time
	for i := range from.In {
		tx.Inputs = append(tx.Inputs, coin(&from.In[i].Coin))
	}
	for i := range signings {
		tx.Sighashes = append(tx.Sighashes, block.Sighash(signings[i].Sighash))
	}
	for i := range from.Out {
		tx.Outputs = append(tx.Outputs, coin(&from.Out[i].Coin))
	}
	tx.CoinJoin = coinjoin.Match{
		Family: coinjoin.Family(join.Family), Confidence: uint8(join.Confidence), Denomination: join.Denomination, EqualOutputs: int(join.EqualOutputs),
	}
	return f.classifier.Classify(tx)
}

func coin(c *schema.Coin) coinjoin.Coin {
	return coinjoin.Coin{Value: c.Value, Owner: uint64(c.Address), Type: c.Type()}
}
