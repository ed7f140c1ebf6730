package match

import (
	"cmp"
	"context"
	"slices"

	"github.com/assay-btc/assay/services/trainer/dataset"
)

// choice is what a row may still be.
type choice struct {
	// txs are candidates, in order. Rows share the slice, so it is never changed in place.
	txs []int32
	// outside says that it may be a transaction that the graph lacks.
	outside bool
	// doubted says that an edge contradicts it.
	doubted bool
	// links are other rows.
	links [2][]int32
}

func (c *choice) settled() bool { return len(c.txs) == 1 && !c.outside && !c.doubted }

// lost says that the row can tell its neighbours nothing.
func (c *choice) lost() bool { return c.doubted || len(c.txs) == 0 && !c.outside }

// narrowing rules out the candidates of one step's rows. It only ever removes
// one that cannot be right, so what is left is no guess.
type narrowing struct {
	txs  []candidate
	rows []choice
}

// narrow goes on until neither an edge nor another row's match rules out more.
func (n *narrowing) narrow(ctx context.Context) error {
	changed := dataset.Every(len(n.rows))
	for len(changed) > 0 {
		slices.SortFunc(changed, func(a, b int32) int { return cmp.Or(len(n.rows[a].txs)-len(n.rows[b].txs), cmp.Compare(a, b)) })
		var next []int32
		for _, row := range slices.Compact(changed) {
			if err := ctx.Err(); err != nil {
				return err
			}
			next = n.spread(&n.rows[row], parents, next)
			next = n.spread(&n.rows[row], children, next)
		}
		if changed = next; len(changed) == 0 {
			changed = n.dropTaken()
		}
	}
	return nil
}

// spread leaves a row's neighbours on one side only what is linked to one of
// its own candidates. It appends those that it changes.
func (n *narrowing) spread(from *choice, s side, changed []int32) []int32 {
	if from.lost() || len(from.links[s]) == 0 {
		return changed
	}
	reached, open := map[int32]bool{}, from.outside
	for _, tx := range from.txs {
		for _, other := range n.txs[tx].links[s] {
			reached[other] = true
		}
		open = open || n.txs[tx].open[s]
	}
	for _, row := range from.links[s] {
		to := &n.rows[row]
		if to.lost() {
			continue
		}
		narrowed := to.drop(func(tx int32) bool { return !reached[tx] && (!from.outside || !n.txs[tx].open[s.opposite()]) })
		if to.outside && !open {
			to.outside, narrowed = false, true
		}
		if to.lost() {
			from.doubted = true // one of the two is not what it seems
		} else if narrowed {
			changed = append(changed, row)
		}
	}
	return changed
}

// dropTaken removes each settled row's transaction from the other rows, and lists those.
func (n *narrowing) dropTaken() (changed []int32) {
	taken := make([]bool, len(n.txs))
	for i := range n.rows {
		if c := &n.rows[i]; c.settled() {
			taken[c.txs[0]] = true
		}
	}
	for i := range n.rows {
		if c := &n.rows[i]; !c.settled() && c.drop(func(tx int32) bool { return taken[tx] }) {
			changed = append(changed, int32(i))
		}
	}
	return changed
}

// drop says whether it removed any.
func (c *choice) drop(wrong func(tx int32) bool) bool {
	if !slices.ContainsFunc(c.txs, wrong) {
		return false
	}
	var left []int32
	for _, tx := range c.txs {
		if !wrong(tx) {
			left = append(left, tx)
		}
	}
	c.txs = left
	return true
}

func (n *narrowing) result(row int) Result {
	switch c := &n.rows[row]; {
	case c.settled():
		return Result{Matched, n.txs[c.txs[0]].Pos}
	case c.lost():
		return Result{Outcome: NotFound}
	case len(c.txs) == 0:
		return Result{Outcome: NotLocated}
	}
	return Result{Outcome: Ambiguous}
}
