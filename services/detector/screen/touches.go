package screen

import (
	"cmp"
	"runtime"
	"slices"
	"sort"
	"sync"

	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/table"
)

// touch is part of a coin that came from, or went to, an owner of an illicit category.
type touch struct {
	// At is the output that received it, or the input that sent it.
	Address, At schema.Pos
	Origin      schema.Pos // the listed address
	Amount      int64
	Category    uint8 // in labels.Categories
	Hops        uint8
	Dust        bool
	Link        linkKind // if set, Amount means nothing
}

// Touches are kept in buckets by address, so that none is moved far to grow or to be sorted.
const buckets = 251

// Illicit is every address's exposure to illicit owners, for one revision of
// the graph and one version of the labels.
type Illicit struct {
	buckets [buckets][]touch // each by address, once merged
	count   int
}

func (x *Illicit) add(t touch) {
	b := &x.buckets[t.Address%buckets]
	*b, x.count = append(table.Grow(*b, 1), t), x.count+1
}

// merge moves the touches of two into one, in order.
func merge(a, b *Illicit) *Illicit {
	x := &Illicit{count: a.count + b.count}
	var workers sync.WaitGroup
	n := min(runtime.GOMAXPROCS(0), 1+x.count>>16)
	for first := range n {
		workers.Go(func() {
			var sorter table.Sorter
			for i := first; i < buckets; i += n {
				x.buckets[i], a.buckets[i], b.buckets[i] = slices.Concat(a.buckets[i], b.buckets[i]), nil, nil
				sortTouches(&sorter, x.buckets[i])
			}
		})
	}
	workers.Wait()
	return x
}

func sortTouches(sorter *table.Sorter, touches []touch) {
	table.Sort(sorter, touches)
	for len(touches) > 0 {
		n := 1
		for n < len(touches) && touches[n].At == touches[0].At && touches[n].Address == touches[0].Address {
			n++
		}
		slices.SortStableFunc(touches[:n], func(a, b touch) int {
			return cmp.Or(cmp.Compare(a.Link, b.Link), cmp.Compare(a.Category, b.Category), cmp.Compare(a.Hops, b.Hops))
		})
		touches = touches[n:]
	}
}

// Touches reports whether an address has any exposure or link.
func (x *Illicit) Touches(address schema.Pos) bool { return len(x.of(address)) > 0 }

func (x *Illicit) of(address schema.Pos) []touch {
	bucket := x.buckets[address%buckets]
	rest := bucket[sort.Search(len(bucket), func(i int) bool { return bucket[i].Address >= address }):]
	return rest[:sort.Search(len(rest), func(i int) bool { return rest[i].Address > address })]
}
