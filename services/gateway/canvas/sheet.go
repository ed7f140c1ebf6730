package canvas

import (
	"slices"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// The kinds of node.
const (
	Output      = "output"
	Transaction = "transaction"
	Address     = "address"
	Mixer       = "mixer"
	CoinJoin    = "coinjoin"
	PeelChain   = "peel-chain"
	Fan         = "fan"
)

type (
	node = assayv1.DrawnNode
	edge = assayv1.DrawnEdge
)

// Sheet is a drawing's nodes and edges while they are put together.
type Sheet struct {
	Nodes []*node
	Edges []*edge
	byID  map[string]*node
}

// Find is nil for a node that is not drawn.
func (s *Sheet) Find(id string) *assayv1.DrawnNode { return s.byID[id] }

// Add draws a node unless one has its id, and returns the one that is drawn.
func (s *Sheet) Add(n *assayv1.DrawnNode) *assayv1.DrawnNode {
	if old := s.byID[n.Id]; old != nil {
		return old
	}
	if s.byID == nil {
		s.byID = map[string]*node{}
	}
	s.Nodes, s.byID[n.Id] = append(s.Nodes, n), n
	return n
}

// Mark adds to what a strand has brought to a node.
func Mark(n *assayv1.DrawnNode, strand int32, taint int64) *assayv1.Mark {
	at := slices.IndexFunc(n.Marks, func(m *assayv1.Mark) bool { return m.Strand == strand })
	if at < 0 {
		at, n.Marks = len(n.Marks), append(n.Marks, &assayv1.Mark{Strand: strand})
	}
	n.Marks[at].TaintSat += taint
	return n.Marks[at]
}

// Taint is the most that any strand has brought to a node.
func Taint(n *assayv1.DrawnNode) (most int64) {
	for _, m := range n.Marks {
		most = max(most, m.TaintSat)
	}
	return most
}

// Remove takes out those of some outputs at which every strand ends, and counts them.
// One that a drawn transaction has taken in stays, since the amounts beyond rest on it.
func (s *Sheet) Remove(ids []string) int {
	gone := map[string]*node{}
	for _, id := range ids {
		if n := s.byID[id]; n.GetKind() == Output && !slices.ContainsFunc(n.Marks, func(m *assayv1.Mark) bool { return m.Reason == nil }) {
			gone[id] = nil
		}
	}
	s.replace(gone)
	return len(gone)
}

// replace puts other nodes, or none, in the places of some, and joins the edges that then run together.
func (s *Sheet) replace(by map[string]*node) {
	if len(by) == 0 {
		return
	}
	nodes, edges := s.Nodes, s.Edges
	*s = Sheet{}
	for _, n := range nodes {
		if other, replaced := by[n.Id]; !replaced {
			s.Add(n)
		} else if other != nil {
			s.Add(other)
		}
	}
	type way struct {
		from, to string
		strand   int32
	}
	joined := map[way]*edge{}
	for _, e := range edges {
		for _, end := range []*string{&e.From, &e.To} {
			if other, replaced := by[*end]; replaced {
				*end = other.GetId()
			}
		}
		if w := (way{e.From, e.To, e.Strand}); joined[w] != nil {
			joined[w].TaintSat += e.TaintSat
		} else if e.From != "" && e.To != "" && e.From != e.To {
			s.Edges, joined[w] = append(s.Edges, e), e
		}
	}
}

// Neighbours gives, by id, the nodes that edges come from and go to, each once.
func Neighbours(edges []*assayv1.DrawnEdge) (before, after map[string][]string) {
	before, after = map[string][]string{}, map[string][]string{}
	seen := map[[2]string]bool{}
	for _, e := range edges {
		if ends := [2]string{e.From, e.To}; !seen[ends] {
			seen[ends], before[e.To], after[e.From] = true, append(before[e.To], e.From), append(after[e.From], e.To)
		}
	}
	return before, after
}
