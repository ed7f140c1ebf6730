package gnnshap

import (
	"context"
	"runtime"

	"github.com/assay-btc/assay/internal/parallel"
	"github.com/assay-btc/assay/services/explainer/shapley"
	"github.com/assay-btc/assay/services/trainer/dataset"
)

// Game gives a coalition of edges the target's probability of a class.
// It is not safe for concurrent use.
type Game struct {
	class    int
	origin   *batch
	residual []float32
	nodes    []node
	from     []int32 // each player's source; those into one node are together
	strides  []int32 // what each player's digit is worth in a case
	playing  []int32 // the nodes that players lead into
	small    bool    // whether distinct applies
	none     float64
	chunk    int
	workers  []*worker // each is made when it is first needed
	edges    []dataset.Edge
}

type node struct {
	first, end int32   // of the players that lead into it
	held       []int32 // the sources of its other edges, which stay on
	cases      int32   // the first of its tabled rows, or 0
	wholeCase  int32
	norms      []float32 // 1/√degree, by how many of its players are off
}

// newGame makes players of the marked edges, or of all for nil.
func newGame(origin *batch, n *neighbourhood, residual []float32, plays []bool, class, threads int) *Game {
	if threads == 0 {
		threads = runtime.GOMAXPROCS(0)
	}
	g := &Game{class: class, origin: origin.fork(), residual: residual, chunk: chunkFor(len(n.from) / 2), nodes: make([]node, len(n.rows)), workers: make([]*worker, threads)}
	for v := range int32(len(n.rows)) {
		at := &g.nodes[v]
		at.first = int32(len(g.from))
		for i, u := range n.sources(v) {
			if plays == nil || plays[int(n.starts[v])+i] {
				g.from, g.edges = append(g.from, u), append(g.edges, dataset.Edge{From: n.rows[u], To: n.rows[v]})
			} else {
				at.held = append(at.held, u)
			}
		}
		at.end = int32(len(g.from))
		for off := range at.end - at.first + 1 {
			at.norms = append(at.norms, inverseRoot(n.degrees[v]-off))
		}
		if at.end > at.first {
			g.playing = append(g.playing, v)
		}
	}
	g.small = plays == nil && len(g.from) > 0 && len(g.from) <= 64
	g.tabulate()
	w := g.worker(0)
	row := w.list(shapley.NewCoalitions(1, len(g.from))[0])
	w.run()
	g.none = w.value(row)
	return g
}

// Players implements shapley.Game.
func (g *Game) Players() int { return len(g.from) }

// Edges names the players, in the direction that their messages flow.
func (g *Game) Edges() []dataset.Edge { return g.edges }

// Values implements shapley.Game.
func (g *Game) Values(ctx context.Context, coalitions []shapley.Coalition, out []float64) error {
	if !g.small {
		return g.spread(ctx, coalitions, out)
	}
	picked, like := g.distinct(coalitions)
	values := make([]float64, len(picked))
	err := g.spread(ctx, picked, values)
	for i, place := range like {
		out[i] = values[place]
	}
	return err
}

// spread cuts the coalitions into the same chunks for any number of threads.
func (g *Game) spread(ctx context.Context, coalitions []shapley.Coalition, out []float64) error {
	parallel.Spread(len(g.workers), len(out), g.chunk, func(thread, from, to int) {
		if ctx.Err() == nil {
			g.worker(thread).values(coalitions[from:to], out[from:to])
		}
	})
	return ctx.Err()
}

func (g *Game) worker(i int) *worker {
	if g.workers[i] == nil {
		g.workers[i] = newWorker(g)
	}
	return g.workers[i]
}
