package measures

import (
	"context"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/btcsuite/btcd/chaincfg/v2"
	"github.com/btcsuite/btcd/chainhash/v2"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/network"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/script"
	"github.com/assay-btc/assay/internal/table"
	"github.com/assay-btc/assay/services/trainer/graphs"
	"github.com/assay-btc/assay/services/trainer/rows"
)

// namer goes between the keys of nodes and what users call them.
type namer struct {
	pin    *rows.Pin
	of     graphs.Kind
	params *chaincfg.Params
}

func newNamer(pin *rows.Pin, of graphs.Kind) (*namer, error) {
	params, err := network.Params(pin.View().Network)
	return &namer{pin, of, params}, err
}

// find gives the key of each start. Any of an entity's addresses names it.
func (n *namer) find(ctx context.Context, starts []string) (found []schema.Pos, err error) {
	ids, keys := make([]schema.Hash, len(starts)), make([][]byte, len(starts))
	for i, start := range starts {
		if start = strings.TrimSpace(start); n.of != graphs.Transactions {
			if keys[i], err = script.ParseAddress(start, n.params); err != nil {
				return nil, fmt.Errorf("start %d: among %s a start is an address: %w", i+1, n.of, err)
			}
		} else if id, ok := rows.ParseTxID(start); ok {
			ids[i] = id
		} else {
			return nil, fmt.Errorf("start %d: among transactions a start is a txid, of 64 hexadecimal digits", i+1)
		}
	}
	missing := schema.Pos(0)
	err = n.pin.Read(ctx, func(v *graph.View) (err error) {
		if n.of == graphs.Transactions {
			missing = graph.None
			found, err = v.FindTxs(ctx, ids)
		} else if found, err = v.FindAddresses(ctx, keys); err == nil && n.of == graphs.Entities {
			found, err = v.Entities(ctx, found)
		}
		return err
	})
	if i := slices.Index(found, missing); err == nil && i >= 0 {
		err = fmt.Errorf("start %d, %s, is not in the graph", i+1, strings.TrimSpace(starts[i]))
	}
	return found, err
}

// words is some names in one buffer.
type words struct {
	text []byte
	ends []int // after a leading 0
}

func (w *words) at(i int) []byte { return w.text[w.ends[i]:w.ends[i+1]] }

const (
	namesAtOnce = 1 << 15
	// Keys this near are read as one range, which costs less than a seek for each.
	nearKeys = 64
)

// spell names keys that are in order.
func (n *namer) spell(ctx context.Context, keys []schema.Pos) (*words, error) {
	w := &words{make([]byte, 0, len(keys)*chainhash.MaxHashStringSize), make([]int, 1, len(keys)+1)}
	return w, n.pin.Read(ctx, func(v *graph.View) (err error) {
		for done := len(w.ends) - 1; done < len(keys) && err == nil; done = len(w.ends) - 1 {
			err = n.spellSome(ctx, v, w, keys[done:min(done+namesAtOnce, len(keys))])
		}
		return err
	})
}

func (n *namer) spellSome(ctx context.Context, v *graph.View, w *words, keys []schema.Pos) (err error) {
	var ranges []graph.Range
	for _, key := range keys {
		if last := len(ranges) - 1; last >= 0 && key-ranges[last].To <= nearKeys {
			ranges[last].To = key
		} else {
			ranges = append(ranges, graph.Range{From: key, To: key})
		}
	}
	if n.of == graphs.Transactions {
		err = graph.Scan(ctx, v, schema.Details, ranges, func(_ int, d *schema.Detail, _ []byte) {
			if len(keys) > 0 && d.Pos == keys[0] {
				id := d.ID.Chain()
				slices.Reverse(id[:])
				w.text, keys = hex.AppendEncode(w.text, id[:]), keys[1:]
				w.ends = append(w.ends, len(w.text))
			}
		})
	} else {
		err = graph.Scan(ctx, v, schema.Scripts, ranges, func(_ int, item *schema.Item, key []byte) {
			if len(keys) > 0 && item.Pos == keys[0] {
				w.text, keys = script.AppendName(w.text, key, n.params), keys[1:]
				w.ends = append(w.ends, len(w.text))
			}
		})
	}
	if err == nil && len(keys) > 0 {
		err = fmt.Errorf("%w: a name in block %d is missing", table.ErrDamaged, keys[0].Height())
	}
	return err
}
