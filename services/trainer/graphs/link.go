package graphs

import "slices"

// edge has a negative end for a junction, until that is placed.
type edge struct{ From, To int32 }

// link turns a window's ends into edges.
func (b *builder) link(w *window, node []int32) {
	// take gives the distinct nodes of a transaction, which is at the front of the ends if it has any.
	take := func(ends *[]end, tx int32, nodes []int32) []int32 {
		for ; len(*ends) > 0 && (*ends)[0].tx() <= tx; *ends = (*ends)[1:] {
			if e := (*ends)[0]; e.tx() == tx {
				v := b.seen.rank(e.slot())
				if node != nil {
					v = node[v]
				}
				nodes = append(nodes, v)
			}
		}
		slices.Sort(nodes)
		return slices.Compact(nodes)
	}
	var payers, payees []int32
	edges := make([]edge, 0, len(w.payers)+len(w.payees))
	for len(w.payers) > 0 {
		tx := w.payers[0].tx()
		payers = take(&w.payers, tx, payers[:0])
		if b.kind == Transactions {
			payees = append(payees[:0], int32(w.firstTx)+tx)
		} else {
			payees = take(&w.payees, tx, payees[:0])
		}
		if min(len(payers), len(payees)) > MaxDirect {
			w.junctions++
			junction := []int32{-w.junctions}
			edges = join(join(edges, payers, junction), junction, payees)
		} else {
			edges = join(edges, payers, payees)
		}
	}
	w.payers, w.payees, w.edges = nil, nil, slices.Clone(edges)
}

func join(edges []edge, payers, payees []int32) []edge {
	for _, from := range payers {
		for _, to := range payees {
			if from != to {
				edges = append(edges, edge{from, to})
			}
		}
	}
	return edges
}

// placeJunctions numbers the window's, in order, from a first node on.
func (w *window) placeJunctions(first int32) {
	for i := 0; i < len(w.edges) && w.junctions > 0; i++ {
		if e := &w.edges[i]; e.From < 0 {
			e.From = first - 1 - e.From
		} else if e.To < 0 {
			e.To = first - 1 - e.To
		}
	}
}
