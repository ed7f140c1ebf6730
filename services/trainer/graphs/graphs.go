// Package graphs builds the graph of a chain's addresses, entities or
// transactions in memory, for package measure.
package graphs

import (
	"context"
	"fmt"
	"slices"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/measure"
	"github.com/assay-btc/assay/internal/schema"
)

// Kind says what the nodes are.
type Kind string

// An edge leads from each address or entity that a transaction spends from to
// each that it pays, or from a transaction to each that spends from it.
const (
	Addresses    Kind = "addresses"
	Entities     Kind = "entities"
	Transactions Kind = "transactions"
)

// Validate checks that the kind is one of the three.
func (k Kind) Validate() error {
	if !slices.Contains([]Kind{Addresses, Entities, Transactions}, k) {
		return fmt.Errorf("a graph is of %s, %s or %s", Addresses, Entities, Transactions)
	}
	return nil
}

// MaxDirect is the most payers, or else payees, that a transaction joins pair by
// pair. With more of both it gets a junction: a node that each payer has an edge
// to, and that has an edge to each payee.
const MaxDirect = 4

// Graph is simple: it has no loop and no repeated edge.
type Graph struct {
	*measure.Graph
	// Keys names the real nodes, in order of position. The junctions come after them.
	Keys []schema.Pos

	nodes *ranks
	// holders has the node of each address, by its rank in addresses.
	addresses *ranks
	holders   []int32
}

// Node gives the number of an address, entity or transaction, if the graph has it.
func (g *Graph) Node(key schema.Pos) (int32, bool) { return g.nodes.find(key) }

// Holder gives, in a graph of entities, the node of an address that appears in its blocks.
func (g *Graph) Holder(address schema.Pos) int32 {
	rank, _ := g.addresses.find(address)
	return g.holders[rank]
}

// Build reads the graph of the blocks from one height to another. Its nodes are
// all that appear in them, and its entities those of the whole view. It refuses a
// graph that with its measures would take more than is Allowed for memoryMiB.
func Build(ctx context.Context, v *graph.View, kind Kind, from, to int64, memoryMiB int) (*Graph, error) {
	if err := kind.Validate(); err != nil {
		return nil, err
	}
	b := &builder{view: v, kind: kind, from: from, to: -1, budget: budget{of: kind, limit: Allowed(memoryMiB)}}
	if !v.Empty() {
		b.from, b.to = max(from, v.From()), min(to, v.Height())
	}
	if err := b.plan(ctx); err != nil {
		return nil, err
	}
	if err := b.inWindows(ctx, b.read); err != nil {
		return nil, err
	}
	g, node, err := b.number(ctx)
	if err != nil {
		return nil, err
	}
	if err := b.inWindows(ctx, func(_ context.Context, w *window) error { b.link(w, node); return nil }); err != nil {
		return nil, err
	}
	nodes, edges, lists := len(g.Keys), 0, make([][]edge, len(b.windows))
	for i := range b.windows {
		w := &b.windows[i]
		w.placeJunctions(int32(nodes))
		nodes, edges, lists[i] = nodes+int(w.junctions), edges+len(w.edges), w.edges
	}
	if err := b.check(int64(nodes), int64(edges)); err != nil {
		return nil, err
	}
	g.Graph = measure.Simple(nodes, lists...)
	return g, nil
}
