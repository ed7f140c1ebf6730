package canvas

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// spend draws a transaction that takes in some outputs, and shares their taint out by weights.
func (s *Sheet) spend(inputs []*node, weights ...int64) (outputs []*node) {
	tx := s.Add(&node{Id: fmt.Sprintf("%064d", len(s.Nodes)), Kind: Transaction, Inputs: int32(len(inputs)), Outputs: int32(len(weights))})
	var left, whole int64
	for _, in := range inputs {
		in.Marks[0].Reason, left = nil, left+Taint(in)
		s.Edges = append(s.Edges, &edge{From: in.Id, To: tx.Id, TaintSat: Taint(in)})
	}
	for _, w := range weights {
		whole += w
	}
	Mark(tx, 0, left)
	for i, w := range weights {
		out := s.output(fmt.Sprint(tx.Id, ":", i), left*w/whole)
		s.Edges, outputs = append(s.Edges, &edge{From: tx.Id, To: out.Id, TaintSat: Taint(out)}), append(outputs, out)
		left, whole = left-Taint(out), whole-w
	}
	return outputs
}

func (s *Sheet) output(id string, value int64) *node {
	return s.Add(&node{Id: id, Kind: Output, ValueSat: &value, Marks: []*assayv1.Mark{{TaintSat: value, Reason: new("unspent")}}})
}

func (s *Sheet) kind(kind string) []*node {
	return slices.DeleteFunc(slices.Clone(s.Nodes), func(n *node) bool { return n.Kind != kind })
}

func TestFoldsKeepEverySatoshiAndLayoutsNeverOverlap(t *testing.T) {
	folds := map[string]int{}
	for seed := range uint64(200) {
		const stolen = 1e12
		rng, s := rand.New(rand.NewPCG(seed, 9)), new(Sheet)
		open := []*node{s.output("start", stolen)}
		for range 30 {
			weights, n := []int64{1, 9}, 1
			if rng.IntN(4) == 0 {
				rng.Shuffle(len(open), func(i, j int) { open[i], open[j] = open[j], open[i] })
				weights, n = slices.Repeat([]int64{1}, 1+rng.IntN(20)), 1+rng.IntN(min(len(open), 12))
			}
			open = append(open[:len(open)-n:len(open)-n], s.spend(open[len(open)-n:], weights...)...)
		}
		kept := s.Nodes[rng.IntN(len(s.Nodes))].Id
		s.Fold(map[string]bool{kept: true}, nil)
		Layout(s.Nodes, s.Edges)
		require.NotNil(t, s.Find(kept))

		net := map[string]int64{"start": stolen}
		for _, e := range s.Edges {
			net[e.From], net[e.To] = net[e.From]-e.TaintSat, net[e.To]+e.TaintSat
			require.Less(t, s.Find(e.From).Column, s.Find(e.To).Column, seed)
		}
		for i, n := range s.Nodes {
			if folds[n.Kind]++; net[n.Id] != 0 {
				require.Contains(t, []string{Output, Fan}, n.Kind, seed)
				require.Equal(t, Taint(n), net[n.Id], seed)
			}
			require.False(t, slices.ContainsFunc(s.Nodes[:i], func(o *node) bool { return o.Column == n.Column && max(o.Row-n.Row, n.Row-o.Row) < 1 }), seed)
		}
	}
	require.Greater(t, min(folds[Fan], folds[PeelChain]), 100)
}

func TestAPeelChainFoldsUpToALabel(t *testing.T) {
	build := func() *Sheet {
		s := new(Sheet)
		rest := s.output("start", 1e8)
		for i := range 6 {
			if rest = s.spend([]*node{rest}, 1, 9)[1]; i == 3 {
				rest.Labels = []*assayv1.Label{{Label: "known"}}
			}
		}
		return s
	}
	s := build()
	s.Fold(nil, nil)
	require.Len(t, s.kind(PeelChain), 1)
	require.EqualValues(t, 4, s.kind(PeelChain)[0].Folded)
	require.Len(t, s.kind(Transaction), 2)

	opened := build()
	opened.Fold(nil, map[string]int{s.kind(PeelChain)[0].Id: 1})
	require.Len(t, opened.kind(Transaction), 6)
}

func TestAFanShowsItsIllicitOutputsAndOpensInSteps(t *testing.T) {
	unfolded := map[string]int{}
	for _, shown := range []int{5, 105, 150} {
		s := new(Sheet)
		outputs := s.spend([]*node{s.output("start", 1e8)}, append(slices.Repeat([]int64{100}, 149), 1)...)
		outputs[149].Labels = []*assayv1.Label{{Label: "gang", Illicit: true}}
		s.Fold(nil, unfolded)
		require.Len(t, s.kind(Output), 1+shown)
		require.NotNil(t, s.Find(outputs[149].Id))
		for _, fan := range s.kind(Fan) {
			require.EqualValues(t, 150-shown, fan.Folded)
			unfolded[fan.Id]++
		}
	}
}
