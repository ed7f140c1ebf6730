package treeshap

import "github.com/assay-btc/assay/services/trainer/trees"

// layout is one tree's splits for one class, each before those below it. The
// root is at place 0, and the sides of split i are at places 2i+1 and 2i+2.
type layout struct {
	splits  []split
	longest int // the most distinct columns on the way to a leaf

	// By column, on the way to the node that is being added:
	latest []int32   // the place below its last split, or 0
	share  []float64 // the product of its splits' parts
}

type split struct {
	node           *trees.Node
	place, earlier int32      // earlier is the column's latest
	share          float64    // the column's share above this split
	parts          [2]float64 // by side
	worth          [2]float64 // a leaf's term, or 1 for a side that splits again
}

func (l *layout) set(t *trees.Tree, class int) {
	l.splits, l.longest = l.splits[:0], 0
	l.add(t, &t.Nodes[0], int32(class), 0, 0)
}

// add returns the node's worth.
func (l *layout) add(t *trees.Tree, n *trees.Node, class, place int32, distinct int) (worth float64) {
	if n.Leaf() {
		for _, term := range t.Terms[n.From:n.To] {
			if term.Class == class {
				worth += float64(term.Value)
			}
		}
		l.longest = max(l.longest, distinct)
		return worth
	}
	i, s := len(l.splits), split{node: n, place: place, earlier: l.latest[n.Column], share: l.share[n.Column], parts: parts(t, n)}
	if l.splits = append(l.splits, s); s.earlier == 0 {
		distinct++
	}
	for side, part := range s.parts {
		below := int32(2*i + 1 + side)
		l.latest[n.Column], l.share[n.Column] = below, s.share*part
		s.worth[side] = l.add(t, &t.Nodes[n.Left+int32(side)], class, below, distinct)
	}
	l.splits[i], l.latest[n.Column], l.share[n.Column] = s, s.earlier, s.share
	return 1
}
