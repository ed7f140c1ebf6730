package network

import (
	"cmp"
	"context"
	"slices"

	"github.com/assay-btc/assay/internal/graph"
	chains "github.com/assay-btc/assay/internal/network"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/script"
	"github.com/assay-btc/assay/internal/tabular"
)

type holder struct {
	set    string
	output schema.Pos
	taint  int64
}

// top gives a lane's n most tainted unspent outputs, the older first among equals.
func (s *spread) top(l *lane, n int) (top []holder) {
	var least int64
	cut := func() {
		slices.SortFunc(top, func(a, b holder) int { return cmp.Or(cmp.Compare(b.taint, a.taint), cmp.Compare(a.output, b.output)) })
		if len(top) >= n {
			top, least = top[:n], top[n-1].taint
		}
	}
	for block := range s.Blocks {
		for i, taint := range l.unspent[s.firstOutput[block]:s.firstOutput[block+1]] {
			if taint <= least {
				continue
			}
			if top = append(top, holder{l.GetName(), schema.FirstOutput(s.From+int64(block)) + schema.Pos(i), taint}); len(top) == 2*n {
				cut()
			}
		}
	}
	cut()
	return top
}

// holders tables where each lane's taint has come to rest, and frees its record of that.
func (s *spread) holders(ctx context.Context, v *graph.View, n int) (t tabular.Table, err error) {
	var all []holder
	for _, l := range s.lanes {
		all, l.unspent = append(all, s.top(l, n)...), nil
	}
	params, err := chains.Params(v.Network)
	if err != nil {
		return t, err
	}
	at := graph.Column(all, func(h *holder) schema.Pos { return h.output })
	outputs, err := graph.Get(ctx, v, schema.Outputs, at)
	if err != nil {
		return t, err
	}
	points, err := v.Outpoints(ctx, at)
	if err != nil {
		return t, err
	}
	keys, err := v.Keys(ctx, graph.Column(outputs, func(o *schema.Output) schema.Pos { return o.Address }))
	return tabular.Table{Name: "outputs", Rows: len(all), Columns: []tabular.Column{
		tabular.Word("set", func(i int) []byte { return []byte(all[i].set) }),
		tabular.Word("txid", func(i int) []byte { return []byte(points[i].ID.String()) }),
		tabular.Int("vout", func(i int) uint64 { return points[i].Index }),
		tabular.Int("height", func(i int) int64 { return at[i].Height() }),
		tabular.Word("address", func(i int) []byte { return script.AppendAddress(nil, keys[i], params) }),
		tabular.Int("value_sat", func(i int) int64 { return outputs[i].Value }),
		tabular.Int("taint_sat", func(i int) int64 { return all[i].taint }),
	}}, err
}
