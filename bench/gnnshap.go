//go:build linux

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"time"

	"github.com/assay-btc/assay/services/explainer/gnnshap"
	"github.com/assay-btc/assay/services/explainer/shapley"
	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/learn"
	"github.com/assay-btc/assay/services/trainer/nn/nets"
	"github.com/assay-btc/assay/services/trainer/weights"
)

func benchGNNShap(l *lab) error {
	const nodes = 4159 // the first time step
	p := ellipticSized(l.seed)
	p.X, p.Y = p.X.Slice(0, nodes), p.Y[:nodes]
	p.Graph.Edges = slices.DeleteFunc(p.Graph.Edges, func(e dataset.Edge) bool { return e.To >= nodes })
	fmt.Printf("\nOne explanation of %d samples on a random graph of %d nodes, beside the same coalitions in PyTorch Geometric\n", gnnshap.DefaultSamples, nodes)
	for _, kind := range []string{nets.GCN, nets.GAT} {
		s := nets.Defaults(kind)
		s.Epochs = 20
		m, err := nets.Train(context.Background(), kind, p, s, learn.Run{Seed: l.seed})
		if err != nil {
			return err
		}
		for _, target := range nodesReachedBy(p, 16, 60, 400) {
			if err := l.explainEdges(m, p, target); err != nil {
				return err
			}
		}
	}
	return nil
}

// nodesReachedBy finds, for each number, the node that about so many edges can reach.
func nodesReachedBy(p learn.Problem, edges ...int) []int {
	around := make([][]int32, p.X.Rows)
	for _, e := range p.Graph.Edges {
		around[e.From], around[e.To] = append(around[e.From], e.To), append(around[e.To], e.From)
	}
	best, misses := make([]int, len(edges)), slices.Repeat([]int{math.MaxInt}, len(edges))
	for v := range around {
		near, reach := slices.Clone(around[v]), 0
		for _, u := range around[v] {
			near = append(near, around[u]...)
		}
		slices.Sort(near)
		for _, u := range slices.Compact(near) {
			reach += len(around[u])
		}
		for i, want := range edges {
			if miss := max(reach-want, want-reach); miss < misses[i] && reach <= gnnshap.DefaultMaxPlayers {
				best[i], misses[i] = v, miss
			}
		}
	}
	return best
}

// recordedGame keeps what it is asked and what it answers.
type recordedGame struct {
	*gnnshap.Game
	members []int32 // each coalition's bits, in halves of words
	values  []float64
}

func (g *recordedGame) Values(ctx context.Context, coalitions []shapley.Coalition, out []float64) error {
	err := g.Game.Values(ctx, coalitions, out)
	for _, word := range slices.Concat(coalitions...) {
		g.members = append(g.members, int32(word), int32(word>>32))
	}
	g.values = append(g.values, out...)
	return err
}

// tensors is the model, the pruned subgraph with the target first, and the coalitions.
func (g *recordedGame) tensors(m *nets.Model, p learn.Problem, target int) weights.Tensors {
	rows, pairs := []int32{int32(target)}, []int32{}
	for _, e := range g.Edges() {
		for _, row := range []int32{e.From, e.To} {
			if !slices.Contains(rows, row) {
				rows = append(rows, row)
			}
			pairs = append(pairs, int32(slices.Index(rows, row)))
		}
	}
	outside := make([]int32, p.X.Rows)
	for _, e := range p.Graph.Edges {
		outside[e.From]++
		outside[e.To]++
	}
	for _, e := range g.Edges() {
		outside[e.To]--
	}
	file := weights.Tensors{
		"x": weights.Floats(p.X.Take(rows).Data, len(rows), p.X.Cols), "edges": weights.Ints(pairs, len(pairs)/2, 2),
		"outside": weights.Ints(dataset.Pick(outside, rows)), "coalitions": weights.Ints(g.members, len(g.values), len(g.members)/len(g.values)),
	}
	for name, t := range m.Tensors() {
		file["model."+name] = t
	}
	return file
}

func (l *lab) explainEdges(m *nets.Model, p learn.Problem, target int) error {
	ctx, path := context.Background(), filepath.Join(l.own, "gnnshap.safetensors")
	game, err := gnnshap.NewGame(m, p.X, p.Graph, target, dataset.Illicit, gnnshap.Options{})
	if err != nil {
		return err
	}
	recorded := &recordedGame{Game: game}
	if _, err := shapley.Estimate(ctx, recorded, gnnshap.DefaultSamples, l.seed); err != nil {
		return err
	}
	if err := os.WriteFile(path, recorded.tensors(m, p, target).Encode(nil), 0o600); err != nil {
		return err
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, threads := range []int{1, 2} {
		runtime.GOMAXPROCS(threads)
		times := make([]time.Duration, 2*l.runs+3)
		for i := range times {
			start := time.Now()
			if _, err := gnnshap.Edges(ctx, m, p.X, p.Graph, target, dataset.Illicit, gnnshap.Options{Seed: l.seed}); err != nil {
				return err
			}
			times[i] = time.Since(start)
		}
		var peer struct {
			Time   time.Duration
			Batch  int
			Values []float64
		}
		out, err := l.python("gnnshap.py", "MALLOC_MMAP_MAX_=0", "MALLOC_TRIM_THRESHOLD_=17179869184", m.Kind(), strconv.Itoa(threads), strconv.Itoa(l.runs), path)
		if err == nil {
			err = json.Unmarshal(out, &peer)
		}
		if err != nil {
			return err
		}
		if !slices.EqualFunc(recorded.values, peer.Values, func(a, b float64) bool { return math.Abs(a-b) < 1e-5 }) {
			return fmt.Errorf("the %s's values differ from the peer's", m.Kind())
		}
		fmt.Printf("%s, %d edges, threads %d: %.1f ms against %.0f ms (batches of %d), %.1f times as fast; the values agree to 1e-5\n",
			m.Kind(), game.Players(), threads, 1e3*median(times).Seconds(), 1e3*peer.Time.Seconds(), peer.Batch, ratio(peer.Time, median(times)))
	}
	return nil
}
