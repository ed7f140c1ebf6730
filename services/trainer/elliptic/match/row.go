package match

import (
	"cmp"
	"slices"
	"sort"

	"github.com/assay-btc/assay/internal/schema"
)

// Span is the whole numbers from Low to High, both included.
type Span struct{ Low, High int64 }

func (s Span) has(n int64) bool { return s.Low <= n && n <= s.High }

// Row is what is known of a transaction.
type Row struct {
	Step                                             int32
	Inputs, DistinctInputs, Outputs, DistinctOutputs int64
	Fee, Total                                       Span
}

// size counts a coinbase as having one input.
type size struct{ inputs, outputs int64 }

// index finds the rows that a transaction fits. Rows that say the same are one kind.
type index struct {
	kindOf []int32
	kinds  int
	bySize map[size][]entry // by Total.Low
}

type entry struct {
	Row
	kind int32
	// reach is the highest total of this entry and those before it.
	reach int64
}

func newIndex(rows []Row) *index {
	x, kinds := &index{kindOf: make([]int32, len(rows)), bySize: map[size][]entry{}}, map[Row]int32{}
	for i, row := range rows {
		kind, seen := kinds[row]
		if !seen {
			s := size{max(row.Inputs, 1), row.Outputs}
			kind = int32(len(kinds))
			kinds[row], x.bySize[s] = kind, append(x.bySize[s], entry{Row: row, kind: kind})
		}
		x.kindOf[i] = kind
	}
	for _, entries := range x.bySize {
		slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.Total.Low, b.Total.Low) })
		reach := int64(0)
		for i := range entries {
			reach = max(reach, entries[i].Total.High)
			entries[i].reach = reach
		}
	}
	x.kinds = len(kinds)
	return x
}

// fitting hands each the kinds that nothing in the graph tells from tx.
func (x *index) fitting(tx *schema.Transaction, each func(*entry)) {
	entries := x.bySize[size{int64(max(len(tx.In), 1)), int64(len(tx.Out))}]
	var total int64
	for i := range tx.Out {
		total += tx.Out[i].Value
	}
	i := sort.Search(len(entries), func(i int) bool { return entries[i].Total.Low > total }) - 1
	if i < 0 || entries[i].reach < total {
		return
	}
	fee, feeKnown := tx.Fee()
	var in, out Span
	for counted := false; i >= 0 && entries[i].reach >= total; i-- {
		e := &entries[i]
		if !e.Total.has(total) || feeKnown && !e.Fee.has(fee) {
			continue
		}
		if !counted {
			in = distinct(tx.In, func(in *schema.Input) *schema.Coin { return &in.Coin })
			out = distinct(tx.Out, func(out *schema.Output) *schema.Coin { return &out.Coin })
			in.High, counted = max(in.High, 1), true
		}
		if in.has(e.DistinctInputs) && out.has(e.DistinctOutputs) {
			each(e)
		}
	}
}

// distinct bounds the number of addresses. Elliptic does not say how it counts
// a coin that has none, so each may count or not, as may an unknown one.
func distinct[T any](ends []T, coin func(*T) *schema.Coin) Span {
	addresses := make([]schema.Pos, 0, 16)
	for i := range ends {
		if c := coin(&ends[i]); c.Known() && c.Type().HasAddress() {
			addresses = append(addresses, c.Address)
		}
	}
	others := len(ends) - len(addresses)
	slices.Sort(addresses)
	n := len(slices.Compact(addresses))
	return Span{int64(n), int64(n + others)}
}
