package parse

import (
	"context"
	"slices"

	"github.com/assay-btc/assay/internal/build"
	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/shuffle"
)

// recall stands in for parsing a range whose segment survived, in a replay. It
// sends from the stored columns only what the lost ranges can need: the txids
// that they may spend from, the addresses' names, and the spends of their outputs.
func (p *parser) recall(ctx context.Context, a *build.Attempt) error {
	p.reset(a)
	err := p.rows.Load(ctx, a.View, a.Segment(a.Task),
		schema.Blocks.Name, schema.Txs.Name, schema.Details.Name, schema.Inputs.Name, schema.Outputs.Name, schema.Scripts.Name)
	if err != nil {
		return err
	}
	router := a.Router()
	lostHeights := make([]bool, a.To()+1)
	for height := a.From(); height <= a.To(); height++ {
		lostHeights[height] = !a.Stored(router.Range(schema.BlockStart(height)))
	}
	lost := func(p schema.Pos) bool { return p != 0 && lostHeights[p.Height()] }
	late := slices.ContainsFunc(a.Whole.Layers, func(l graph.Layer) bool { return l.Late })
	var spent shuffle.Box[schema.Entry]
	build.Spent.Open(&spent, a.Links())
	for tx := range p.rows.All() {
		wanted := false
		for i := range tx.Out {
			wanted = wanted || lost(tx.Out[i].SpentBy) || late && tx.Out[i].SpentBy == 0
		}
		if id := &p.rows.Details.Rows[tx.Row].ID; wanted {
			p.origins.Add(schema.Place(p.seed.OfHash(id), p.partitions), build.Origin{FirstOutput: tx.FirstOutput, Outputs: tx.Outputs, ID: *id})
		}
		for i := range tx.In {
			if in := &tx.In[i]; lost(in.Prev) {
				spent.Add(router.Range(in.Prev), schema.Entry{Key: uint64(in.Prev), Pos: in.Pos})
			}
		}
	}
	for i, s := range p.rows.Scripts.Rows {
		key := p.rows.Scripts.Blob(i)
		p.sightings.AddBlob(schema.Place(p.seed.OfKey(key), p.partitions), build.Name{Pos: s.Pos}, key)
	}
	if err := a.Send(ctx, a.Links(), &spent); err != nil {
		return err
	}
	return a.Send(ctx, a.Joins(), &p.origins, &p.sightings)
}
