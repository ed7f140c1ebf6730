package lineage

import (
	"cmp"
	"slices"

	"github.com/assay-btc/assay/internal/schema"
)

var measures = [...]string{
	"input_total", "input_mean", "input_deviation", "output_total", "output_mean", "output_deviation", "fee",
	"inputs", "outputs", "input_addresses", "output_addresses", "size", "weight", "lock_time", "coinbase",
}

// node is a transaction, shared by all the trees that reach it.
type node struct {
	measures [len(measures)]float64
	unknown  int // inputs whose coins are
	// For each way: how many coins lead to a transaction in the graph, and the largest Width of those, in order.
	linked [2]int
	links  [2][]link
}

// link is a coin that leads from one transaction to another.
type link struct {
	value int64
	end   schema.Pos // the output spent, or the input that spends
	// to is nil until the link is followed.
	to    *node
	asked bool
}

func largestFirst(a, b *link) int {
	if a.value != b.value {
		return cmp.Compare(b.value, a.value)
	}
	return cmp.Compare(a.end, b.end)
}

// side gathers a transaction's inputs or its outputs. Its memory is reused.
type side struct {
	values    []float64
	addresses []schema.Pos
	links     []link
}

func (s *side) add(c *schema.Coin, end schema.Pos) {
	if c.Known() {
		s.values = append(s.values, float64(c.Value))
	}
	if c.Address != 0 {
		s.addresses = append(s.addresses, c.Address)
	}
	if end != 0 {
		s.links = append(s.links, link{value: c.Value, end: end})
	}
}

// close gives the node its links, and empties the side.
func (s *side) close(n *node, way int) (values summary, addresses float64) {
	slices.Sort(s.addresses)
	slices.SortFunc(s.links, func(a, b link) int { return largestFirst(&a, &b) })
	n.linked[way], n.links[way] = len(s.links), slices.Clone(s.links[:min(len(s.links), Width)])
	values, addresses = summarise(s.values), float64(len(slices.Compact(s.addresses)))
	*s = side{s.values[:0], s.addresses[:0], s.links[:0]}
	return values, addresses
}

// measure takes a lock time as set or not, since its value would tell the date.
func (n *node) measure(tx *schema.Transaction, d *schema.Detail, s *side) {
	for i := range tx.In {
		s.add(&tx.In[i].Coin, tx.In[i].Prev)
	}
	n.unknown = len(tx.In) - len(s.values)
	in, payers := s.close(n, back)
	for i := range tx.Out {
		s.add(&tx.Out[i].Coin, tx.Out[i].SpentBy)
	}
	out, payees := s.close(n, forward)
	fee, known := tx.Fee()
	if !known {
		fee = 0
	}
	n.measures = [...]float64{
		in.sum, in.mean, in.deviation, out.sum, out.mean, out.deviation, float64(fee), float64(tx.Inputs), float64(tx.Outputs),
		payers, payees, float64(d.Size), float64(d.Weight), float64(min(d.LockTime, 1)), float64(1 - min(tx.Inputs, 1)),
	}
}
