package match

import (
	"context"
	"errors"
	"sort"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
)

// maxFits bounds the memory that one step takes.
const maxFits = 1 << 25

// ErrVague says that the rows fit too many transactions to hold.
var ErrVague = errors.New("the rows of one step fit over 33 million transactions; give their amounts with more digits")

// side is the direction from a transaction to a neighbour.
type side int

const (
	parents side = iota
	children
)

func (s side) opposite() side { return 1 - s }

// candidate is a transaction that fits some row.
type candidate struct {
	schema.Tx
	// links are other candidates.
	links [2][]int32
	// open says that it may have a neighbour in the step but outside the graph.
	open [2]bool
}

// candidates reads the window, and gives each row all that fit it.
func (c *chain) candidates(ctx context.Context, st *step, w *window) (*narrowing, error) {
	x, n, fits := newIndex(st.rows), &narrowing{rows: make([]choice, len(st.rows))}, 0
	ofKind := make([][]int32, x.kinds)
	for i := range c.Segments {
		err := c.walk(ctx, &c.Segments[i], w.has, func(tx *graph.Cursor) {
			if fits > maxFits {
				return
			}
			before := fits
			x.fitting(&tx.Transaction, func(e *entry) {
				ofKind[e.kind], fits = append(ofKind[e.kind], int32(len(n.txs))), fits+1
			})
			if fits > before {
				n.add(&tx.Transaction, w)
			}
		})
		if err != nil {
			return nil, err
		}
	}
	if fits > maxFits {
		return nil, ErrVague
	}
	for i := range n.rows {
		_, anchored := w.anchors[int32(i)]
		n.rows[i] = choice{txs: ofKind[x.kindOf[i]], outside: (w.below || w.above) && !anchored}
	}
	for _, e := range st.edges {
		from, to := &n.rows[e.From], &n.rows[e.To]
		from.links[children], to.links[parents] = append(from.links[children], e.To), append(to.links[parents], e.From)
	}
	return n, nil
}

// add takes transactions in the chain's order, so their parents come first.
func (n *narrowing) add(tx *schema.Transaction, w *window) {
	added := candidate{Tx: tx.Tx}
	for i := range tx.In {
		prev := tx.In[i].Prev
		if prev == 0 {
			added.open[parents] = w.below
			continue
		}
		if p := sort.Search(len(n.txs), func(p int) bool { return n.txs[p].FirstOutput > prev }) - 1; p >= 0 && n.txs[p].Holds(prev) {
			added.links[parents] = append(added.links[parents], int32(p))
			n.txs[p].links[children] = append(n.txs[p].links[children], int32(len(n.txs)))
		}
	}
	for i := range tx.Out {
		if tx.Out[i].SpentBy == 0 && tx.Out[i].Address != 0 {
			added.open[children] = w.above
		}
	}
	n.txs = append(n.txs, added)
}
