package canvas

import (
	"cmp"
	"slices"
	"strings"
)

const (
	shortestPeel = 3
	// A fan of more than widestFan outputs shows fanShown of them, and fanStep more each time that it is unfolded.
	widestFan, fanShown, fanStep = 8, 5, 100
)

// Fold makes one node of each peel chain and wide fan. It leaves out the nodes to
// keep, and unfolded counts how often each fold has been opened.
func (s *Sheet) Fold(keep map[string]bool, unfolded map[string]int) {
	s.foldPeels(keep, unfolded)
	s.foldFans(keep, unfolded)
}

// foldPeels folds runs of transactions with one input and two outputs, each of
// which spends the larger output of the last. What they peel off stays.
func (s *Sheet) foldPeels(keep map[string]bool, unfolded map[string]int) {
	before, after := Neighbours(s.Edges)
	plain := func(n *node) bool { return !keep[n.Id] && len(n.Labels) == 0 }
	peels := func(n *node) bool { return n.Kind == Transaction && n.Inputs == 1 && n.Outputs == 2 && plain(n) }
	links, linked := map[*node][2]*node{}, map[*node]bool{} // from a transaction, to its remainder and what spends that
	for _, tx := range s.Nodes {
		if !peels(tx) || len(after[tx.Id]) == 0 {
			continue
		}
		rest := s.byID[slices.MaxFunc(after[tx.Id], func(a, b string) int { return cmp.Compare(s.byID[a].GetValueSat(), s.byID[b].GetValueSat()) })]
		if next := after[rest.Id]; len(next) == 1 && len(before[rest.Id]) == 1 && plain(rest) && peels(s.byID[next[0]]) {
			links[tx], linked[s.byID[next[0]]] = [2]*node{rest, s.byID[next[0]]}, true
		}
	}
	by := map[string]*node{}
	for _, first := range s.Nodes {
		if linked[first] || links[first][0] == nil {
			continue
		}
		run := []*node{first}
		for link, ok := links[first]; ok; link, ok = links[link[1]] {
			run = append(run, link[:]...)
		}
		// A chain that has grown at its head is still the one that was opened.
		opened := slices.ContainsFunc(run, func(n *node) bool { return unfolded["peel:"+n.Id] > 0 })
		if txs := len(run)/2 + 1; txs >= shortestPeel && !opened {
			fold := &node{Id: "peel:" + first.Id, Kind: PeelChain, Folded: int32(txs), Height: first.Height, Time: first.Time}
			for _, n := range run {
				by[n.Id] = fold
				for _, m := range n.Marks {
					mark := Mark(fold, m.Strand, 0)
					mark.TaintSat = max(mark.TaintSat, m.TaintSat)
				}
			}
		}
	}
	s.replace(by)
}

// foldFans folds outputs that lie between the same nodes, apart from the labelled and the largest.
func (s *Sheet) foldFans(keep map[string]bool, unfolded map[string]int) {
	before, after := Neighbours(s.Edges)
	fans := map[string][]*node{}
	for _, n := range s.Nodes {
		if n.Kind == Output && !keep[n.Id] {
			id := "fan:" + strings.Join(before[n.Id], ",") + "/" + strings.Join(after[n.Id], ",")
			fans[id] = append(fans[id], n)
		}
	}
	by := map[string]*node{}
	for id, outputs := range fans {
		more := unfolded[id] * fanStep
		if len(outputs) <= widestFan+more {
			continue
		}
		slices.SortStableFunc(outputs, func(a, b *node) int { return cmp.Or(notability(b)-notability(a), cmp.Compare(Taint(b), Taint(a))) })
		fold := &node{Id: id, Kind: Fan}
		for _, n := range outputs[fanShown+more:] {
			by[n.Id], fold.Folded = fold, fold.Folded+1
			for _, m := range n.Marks {
				Mark(fold, m.Strand, m.TaintSat)
			}
			fold.Labels = appendNew(fold.Labels, n.Labels)
		}
	}
	s.replace(by)
}

func notability(n *node) int {
	if illicit(n) {
		return 2
	}
	return min(len(n.Labels), 1)
}
