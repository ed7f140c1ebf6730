package rows

import (
	"context"
	"strings"

	"github.com/btcsuite/btcd/chainhash/v2"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/memo"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/features"
)

// Chain is the graph's transactions. A key is a position, and a step a height.
type Chain struct {
	*Pin
	// Hold lets a job that reads neighbourhoods keep the whole graph in memory, if it fits.
	Hold bool

	groups   []string
	columns  []string
	features memo.Cache[*graph.View, *features.Source]
}

// OfChain gives the transactions of a pinned graph some groups of features.
func OfChain(ctx context.Context, p *Pin, groups []string) (*Chain, error) {
	c := &Chain{Pin: p, groups: groups}
	return c, c.ReadFeatures(ctx, func(f *features.Source) error {
		c.columns = f.Columns()
		return nil
	})
}

// ReadFeatures is Pin.Read for the features.
func (c *Chain) ReadFeatures(ctx context.Context, use func(*features.Source) error) error {
	return c.Read(ctx, func(v *graph.View) error {
		f, err := c.features.Get(ctx, v, func() (*features.Source, error) { return features.New(v, c.groups) })
		if err != nil {
			return err
		}
		return use(f)
	})
}

// Columns implements Source.
func (c *Chain) Columns() []string { return c.columns }

// Version implements Source.
func (c *Chain) Version() int { return features.Version }

// largeTxs is about the most that a graph network takes as one batch.
const largeTxs = 500_000

// Large implements Source.
func (c *Chain) Large() bool { return c.View().Counts().Txs > largeTxs }

// Until implements Source.
func (c *Chain) Until(ctx context.Context, height int32) (Source, error) {
	p, err := c.Pin.Until(ctx, int64(height))
	if err != nil {
		return nil, err
	}
	earlier, err := OfChain(ctx, p, c.groups)
	earlier.Hold = c.Hold
	return earlier, err
}

// Positions reads the keys of a graph's rows.
func Positions(keys []uint64) []schema.Pos {
	return graph.Column(keys, func(key *uint64) schema.Pos { return schema.Pos(*key) })
}

// Around implements Source.
func (c *Chain) Around(ctx context.Context, keys []uint64, r Reach) (s *dataset.Set, err error) {
	err = c.ReadFeatures(ctx, func(f *features.Source) (err error) {
		if r.Hops > 0 && c.Hold {
			if err := f.Hold(ctx, 0, c.Height); err != nil {
				return err
			}
		}
		if r.Hops > 0 {
			s, err = f.Neighbourhood(ctx, Positions(keys), r.Hops, r.Fanout, r.Seed)
			return err
		}
		s = &dataset.Set{Keys: keys}
		s.X, err = f.Rows(ctx, Positions(keys))
		return err
	})
	return s, err
}

// ParseTxID takes only all 64 digits.
func ParseTxID(text string) (id schema.Hash, ok bool) {
	hash, err := chainhash.NewHashFromStr(text)
	if err != nil || len(text) != chainhash.MaxHashStringSize {
		return id, false
	}
	return schema.HashOf(hash), true
}

// Find implements Source.
func (c *Chain) Find(ctx context.Context, ids []string) (keys []uint64, err error) {
	hashes := graph.Column(ids, func(id *string) schema.Hash {
		hash, _ := ParseTxID(strings.TrimSpace(*id)) // no transaction has the zero hash
		return hash
	})
	err = c.Read(ctx, func(v *graph.View) error {
		found, err := v.FindTxs(ctx, hashes)
		keys = graph.Column(found, func(p *schema.Pos) uint64 {
			if *p == graph.None {
				return Missing
			}
			return uint64(*p)
		})
		return err
	})
	return keys, err
}

// Names implements Source.
func (c *Chain) Names(ctx context.Context, keys []uint64) (txids []string, err error) {
	err = c.Read(ctx, func(v *graph.View) (err error) {
		txids, err = v.TxIDs(ctx, Positions(keys))
		return err
	})
	return txids, err
}

// List implements Source.
func (c *Chain) List(ctx context.Context, from, to int64, cursor uint64, limit int) (keys []uint64, next uint64, err error) {
	var txs []schema.Tx
	err = c.Read(ctx, func(v *graph.View) (err error) {
		txs, err = graph.First(ctx, v, schema.Txs, max(schema.Pos(cursor), schema.BlockStart(from)), limit+1)
		return err
	})
	for _, tx := range txs {
		if tx.Pos.Height() > to {
			break
		}
		if len(keys) == limit {
			return keys, uint64(tx.Pos), err
		}
		keys = append(keys, uint64(tx.Pos))
	}
	return keys, Missing, err
}
