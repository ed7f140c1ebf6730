package layers

import (
	"context"
	"fmt"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/sets"
	"github.com/assay-btc/assay/services/grapher/owners"
)

var errTooMany = fmt.Errorf("layers take a graph of fewer than %d addresses and other scripts", sets.MaxMembers)

type applier struct {
	*Result
	guard
	view        *graph.View
	labels      *labels.Placed
	base        owners.Settings
	rules       []Rule
	pools       sets.Marks
	unprintable []schema.Pos
	tx          owners.Tx
	candidates  []*schema.Output
}

// Apply starts from the default entities at the tip, made with the settings
// base, and takes the layers' merges in order of position. It reads the graph twice.
func Apply(ctx context.Context, v *graph.View, base owners.Settings, placed *labels.Placed, c Choice) (*Result, error) {
	a := &applier{Result: &Result{Choice: c, anchors: map[schema.Pos]schema.Pos{}}, view: v, labels: placed, base: base, rules: c.Rules(), pools: sets.NewMarks(v.Height())}
	a.tx = owners.Tx{Hindsight: owners.NewHindsight(v.Height()), Thresholds: c.Thresholds}
	if err := a.plant(ctx); err != nil {
		return nil, err
	}
	a.guard = newGuard(a.Result, placed)
	for address, on := range placed.ByAddress {
		for _, l := range on {
			if l.Category == labels.Pool {
				a.pools.Add(address)
			}
		}
	}
	if err := stream(ctx, v, a.tables(schema.Signings.Name, schema.CoinJoins.Name), a.judge); err != nil {
		return nil, err
	}
	a.finish(a.unprintable)
	return a.Result, nil
}

// tables adds the table of lock times if a rule needs it, since it also holds the txids.
func (a *applier) tables(names ...string) []string {
	if a.on[sameLockTime] {
		return append(names, schema.Details.Name)
	}
	return names
}

func (a *applier) look(c *graph.Contents, tx *graph.Cursor) {
	a.tx.Transaction, a.tx.Locked = &tx.Transaction, a.on[sameLockTime] && c.Details.Rows[tx.Row].LockTime != 0
}

// plant numbers the addresses, observes each transaction, and makes the forest of the default entities.
func (a *applier) plant(ctx context.Context) error {
	counts := a.view.Counts()
	if counts.Addresses >= sets.MaxMembers {
		return errTooMany
	}
	a.members = sets.NewMembers(a.view.Height())
	see := func(at schema.Pos, coin *schema.Coin) {
		if coin.Address == at {
			if a.members.Add(at); !coin.Type().HasAddress() {
				a.unprintable = append(a.unprintable, at)
			}
		}
	}
	err := stream(ctx, a.view, a.tables(), func(c *graph.Contents) {
		for tx := range c.All() {
			a.look(c, tx)
			a.tx.Observe()
			for i := range tx.In {
				see(tx.In[i].Pos, &tx.In[i].Coin)
			}
			for i := range tx.Out {
				see(tx.Out[i].Pos, &tx.Out[i].Coin)
			}
		}
	})
	if err != nil {
		return err
	}
	if a.members.Seal(); a.members.Count >= sets.MaxMembers {
		return errTooMany
	}
	a.forest, a.Entities = sets.NewForest(a.members.Count), counts.Addresses-counts.Merged
	for _, script := range a.unprintable {
		a.forest.Resize(a.members.Number(script), 0)
	}
	for _, s := range a.view.Segments {
		losers := graph.Heights(s.From, s.To)
		err := graph.Sweep(ctx, a.view, schema.Merges, a.view.Layers, uint64(losers.From), uint64(losers.To), func(m *schema.Merge) {
			a.forest.Join(a.root(m.Winner), a.members.Number(m.Loser))
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (a *applier) judge(c *graph.Contents) {
	joins, block := c.CoinJoins.Rows, 0
	for tx := range c.All() {
		a.look(c, tx)
		signings := c.Signings.Rows[tx.FirstRow:][:tx.Inputs]
		switch {
		case len(joins) > 0 && joins[0].Tx == tx.Pos:
			joins = joins[1:]
		case len(tx.In) == 0:
			a.judgeCoinbase(c.Blocks.Blob(block)[schema.HeaderSize:])
			block++
		case owners.Trade(signings) || a.base.Shared(&tx.Transaction):
		case !a.judgePayout():
			a.judgeChange(owners.Payer(tx.In, signings))
		}
	}
}
