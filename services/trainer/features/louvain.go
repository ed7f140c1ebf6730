package features

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/assay-btc/assay/internal/measure"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/graphs"
)

// Generous estimates of the peak memory of finding communities, counting each input as an edge.
const louvainPerTx, louvainPerInput = 80, 40

var louvainColumns = []column{
	{"community_size", "number of transactions in its community"},
	{"community_density", "edges within its community for each transaction"},
	{"community_outward_share", "share of its community's edges that leave it"},
	{"community_neighbour_share", "share of its neighbours that are in its community"},
}

// communities is the Louvain partition of the whole graph.
type communities struct {
	*plan
	of     []int32 // by row
	counts []struct{ txs, inner, outward int64 }
}

func (s *Source) louvain(ctx context.Context) (*communities, error) {
	return s.communities.Get(ctx, struct{}{}, func() (*communities, error) { return graphs.InTurn(ctx, s.findCommunities) })
}

func (s *Source) findCommunities(ctx context.Context) (*communities, error) {
	p, err := s.plan(ctx, 0, s.view.Height())
	if err != nil {
		return nil, err
	}
	if need, allowed := p.txs*louvainPerTx+p.inputs*louvainPerInput, graphs.Allowed(0); need > allowed || p.txs > math.MaxInt32 {
		return nil, fmt.Errorf("the louvain features of %d transactions need about %d MiB of memory, and may use %d MiB: leave that group out", p.txs, need>>20, allowed>>20)
	}
	byWindow := make([][]dataset.Edge, len(p.windows))
	err = s.stream(ctx, p, true, func(_ context.Context, w *worker) error {
		var edges []dataset.Edge
		for i := range w.txs {
			w.meet(i)
			for _, l := range w.parents {
				edges = append(edges, dataset.Edge{From: int32(p.row(l.Tx)), To: int32(p.row(w.txs[i].Pos))})
			}
		}
		byWindow[w.number] = edges
		return nil
	})
	if err != nil {
		return nil, err
	}
	edges, c := slices.Concat(byWindow...), &communities{plan: p}
	if c.of, _, err = measure.Louvain(ctx, measure.FromEdges(int(p.txs), edges), 0); err != nil {
		return nil, err
	}
	c.count(edges)
	return c, nil
}

func (c *communities) count(edges []dataset.Edge) {
	c.counts = make([]struct{ txs, inner, outward int64 }, slices.Max(c.of)+1)
	for _, community := range c.of {
		c.counts[community].txs++
	}
	for _, e := range edges {
		if from, to := c.of[e.From], c.of[e.To]; from == to {
			c.counts[from].inner++
		} else {
			c.counts[from].outward++
			c.counts[to].outward++
		}
	}
}

func (c *communities) appendTo(row []float32, tx schema.Pos, parents, children []*link) []float32 {
	own, inside := c.of[c.row(tx)], float32(0)
	for _, side := range [2][]*link{parents, children} {
		for _, l := range side {
			inside += flag(c.of[c.row(l.Tx)] == own)
		}
	}
	n := &c.counts[own]
	return append(row, float32(n.txs), float32(n.inner)/float32(n.txs),
		ratio(float32(n.outward), float32(n.inner+n.outward)), ratio(inside, float32(len(parents)+len(children))))
}
