// Package gnnshap explains a graph network's answer for one node by the Shapley
// values of the edges around it. It follows GNNShap, by Akkas and Azad; see docs/methods/shapley.md.
package gnnshap

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/assay-btc/assay/services/explainer/shapley"
	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/nn/nets"
)

// The defaults of Options.
const (
	DefaultSamples    = 10_000
	DefaultMaxPlayers = 500
)

// Options have defaults for zeros. The result does not depend on Threads.
type Options struct {
	// Samples is the most coalitions to value. A hub gets fewer.
	Samples int
	Seed    uint64
	// MaxPlayers bounds the work. Further edges stay on, and count in the base.
	MaxPlayers int
	Threads    int
}

// Result is each edge's share in the target's probability of a class.
type Result struct {
	shapley.Result
	// Edges has one for each value. Its message flows From a row To a row.
	Edges []dataset.Edge
	// Reachable is how many edges can reach the target: more than len(Edges) when the work was bounded.
	Reachable int
	// FidelityPlus and FidelityMinus are how far the predicted class's probability moves
	// without the ten edges that do most for it, and without the 30% of the smallest values.
	FidelityPlus, FidelityMinus float64
}

// Edges explains the target's probability of a class. The rows and the graph may
// be a whole data set or a neighbourhood, whose outside edges stay on.
func Edges(ctx context.Context, m *nets.Model, x dataset.Matrix, g dataset.Graph, target, class int, o Options) (*Result, error) {
	s, err := newSubject(m, x, g, target, class, o)
	if err != nil {
		return nil, err
	}
	game := s.game(class)
	r := &Result{Edges: game.Edges(), Reachable: len(s.from)}
	if r.Result, err = shapley.Estimate(ctx, game, s.Samples, o.Seed); err != nil {
		return nil, err
	}
	support := slices.Clone(r.Values)
	if s.predicted != class {
		// What speaks against the class is taken to speak for the predicted one, which is exact with two classes.
		floats.Scale(-1, support)
		game = s.game(s.predicted)
	}
	r.FidelityPlus, r.FidelityMinus, err = game.fidelity(ctx, support)
	return r, err
}

// NewGame gives the game that Edges solves.
func NewGame(m *nets.Model, x dataset.Matrix, g dataset.Graph, target, class int, o Options) (*Game, error) {
	s, err := newSubject(m, x, g, target, class, o)
	if err != nil {
		return nil, err
	}
	return s.game(class), nil
}

// subject is a target that has been checked, pruned and scored.
type subject struct {
	Options
	*neighbourhood
	origin    *batch
	residual  []float32
	predicted int
	plays     []bool // nil if every edge does
}

func newSubject(m *nets.Model, x dataset.Matrix, g dataset.Graph, target, class int, o Options) (*subject, error) {
	if err := m.CheckNode(x, g, target, class); err != nil {
		return nil, err
	}
	if min(o.Samples, o.MaxPlayers, o.Threads) < 0 {
		return nil, errors.New("the numbers of samples, players and threads cannot be negative")
	}
	n, net := prune(x.Rows, g, target), newNetwork(m)
	s := &subject{Options: o.bounded(len(n.from)), neighbourhood: n}
	x = x.Take(s.rows)
	if i := slices.IndexFunc(x.Data, func(v float32) bool { return !(math.Abs(float64(v)) <= math.MaxFloat32) }); i >= 0 {
		return nil, fmt.Errorf("row %d has a missing or infinite value", s.rows[i/x.Cols])
	}
	s.origin, s.residual = whole(net, s.neighbourhood, x), net.residual(&scratch{}, x.Row(0))
	shares := make([]float32, net.classes)
	s.origin.probabilities(shares, 0, s.residual)
	if s.predicted = slices.Index(shares, slices.Max(shares)); s.predicted < 0 {
		return nil, errors.New("the features are too large for the model to give a probability")
	}
	if len(s.from) > s.MaxPlayers {
		s.plays = strongest(s.neighbourhood, x, m.Gradient(x, s.graph(), 0, class), s.MaxPlayers)
	}
	return s, nil
}

func (s *subject) game(class int) *Game {
	return newGame(s.origin, s.neighbourhood, s.residual, s.plays, class, s.Threads)
}
