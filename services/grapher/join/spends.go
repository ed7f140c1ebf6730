package join

import (
	"context"

	"github.com/assay-btc/assay/internal/build"
	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
)

func (j *joiner) findOrigin(hash uint64, id *schema.Hash) (row, slot int) {
	return j.index.Find(hash, func(row int) bool { return j.origins.Rows[row].ID == *id })
}

// matchSpends gives each claim the latest transaction with its txid in an
// earlier block.
func (j *joiner) matchSpends(ctx context.Context) error {
	if err := build.Origins.Take(&j.inbox, j.Task, &j.origins); err != nil {
		return err
	}
	origins, seed := j.origins.Rows, j.Base.Seed
	j.index.Reset(len(origins))
	earlier := map[int]int{} // from a repeated txid's origin to the one that it replaced, plus one
	j.index.Each(len(origins), func(i int) uint64 { return seed.OfHash(&origins[i].ID) }, nil, func(i int, hash uint64) {
		row, slot := j.findOrigin(hash, &origins[i].ID)
		if j.index.Set(slot, hash, i); row >= 0 {
			earlier[i] = row + 1
		}
	})
	touch := func(_, row int) uint64 { return uint64(origins[row].FirstOutput) + origins[row].ID[3] }
	var older []schema.Outpoint
	err := build.Claims.Each(&j.inbox, j.Task, &j.claims, func() (err error) {
		claims := j.claims.Rows
		j.index.Each(len(claims), func(i int) uint64 { return seed.OfHash(&claims[i].ID) }, touch, func(i int, hash uint64) {
			claim := &claims[i]
			row, _ := j.findOrigin(hash, &claim.ID)
			for row >= 0 && origins[row].FirstOutput > claim.Pos {
				row = earlier[row] - 1
			}
			switch {
			case row < 0:
				older = append(older, *claim)
			case claim.Index >= origins[row].Outputs:
				err = build.BadInput(claim.Pos, build.NoSuchOutput)
			default:
				output := origins[row].FirstOutput + schema.Pos(claim.Index)
				j.spent.Add(j.router.Range(output), schema.Entry{Key: uint64(output), Pos: claim.Pos})
			}
		})
		return err
	})
	if err != nil || len(older) == 0 {
		return err
	}
	if err := j.matchOlder(ctx, older); err != nil {
		return err
	}
	return j.Send(ctx, j.Coins(), &j.prevouts, &j.unresolved)
}

// matchOlder looks claims up in the graph beneath the layer.
func (j *joiner) matchOlder(ctx context.Context, claims []schema.Outpoint) error {
	parents, err := j.View.FindTxs(ctx, graph.Column(claims, func(c *schema.Outpoint) schema.Hash { return c.ID }))
	if err != nil {
		return err
	}
	found := 0
	for i, claim := range claims {
		if parents[i] == graph.None {
			j.unresolved.Add(j.router.Range(claim.Pos), claim)
		} else {
			claims[found], parents[found], found = claim, parents[i], found+1
		}
	}
	txs, err := graph.Get(ctx, j.View, schema.Txs, parents[:found])
	if err != nil {
		return err
	}
	positions := make([]schema.Pos, found)
	for i := range txs {
		if claims[i].Index >= txs[i].Outputs {
			return build.BadInput(claims[i].Pos, build.NoSuchOutput)
		}
		positions[i] = txs[i].FirstOutput + schema.Pos(claims[i].Index)
	}
	outputs, err := j.View.Outputs(ctx, positions)
	if err != nil {
		return err
	}
	taken := make(map[schema.Pos]bool, found)
	for i, out := range outputs {
		input := claims[i].Pos
		if out.SpentBy != 0 || taken[out.Pos] {
			return build.BadInput(input, build.DoubleSpend)
		}
		taken[out.Pos] = true
		j.prevouts.Add(j.router.Range(input), schema.Input{Pos: input, Coin: out.Coin, Prev: out.Pos, Late: 1})
	}
	return nil
}
