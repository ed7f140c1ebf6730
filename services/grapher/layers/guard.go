package layers

import (
	"cmp"
	"slices"
	"strings"

	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/schema"
)

// The reasons for which the guard refuses a merge.
const (
	BothLarge       = "both-large"
	DifferentLabels = "different-labels"
)

// Refusal is a merge of two addresses' entities that a rule asked for in vain.
type Refusal struct {
	Tx, From, To schema.Pos
	Rule         Rule
	Reason       string
}

// guard keeps one wrong guess from collapsing two services into one entity.
type guard struct {
	result *Result
	// names holds whom the labels of each root's addresses name, sorted.
	names   map[uint32][]string
	refused map[[2]uint32]bool
}

func newGuard(r *Result, placed *labels.Placed) guard {
	g := guard{r, map[uint32][]string{}, map[[2]uint32]bool{}}
	for address, on := range placed.ByAddress {
		root := r.root(address)
		for _, l := range on {
			g.names[root] = append(g.names[root], strings.ToLower(cmp.Or(l.Actor, l.Label)))
		}
	}
	for root, names := range g.names {
		slices.Sort(names)
		g.names[root] = slices.Compact(names)
	}
	return g
}

// admit reports whether two roots may merge. If so the winner takes the
// loser's labels, and if not the first refusal of each pair is kept.
func (g *guard) admit(winner, loser uint32, why Refusal) bool {
	r, ours, theirs := g.result, g.names[winner], g.names[loser]
	switch {
	case !covers(ours, theirs) && !covers(theirs, ours):
		why.Reason = DifferentLabels
		r.RefusedLabelled[why.Rule]++
	case int64(min(r.forest.Size(winner), r.forest.Size(loser))) >= r.Large:
		why.Reason = BothLarge
		r.RefusedLarge[why.Rule]++
	default:
		if len(theirs) > len(ours) {
			g.names[winner] = theirs
		}
		return true
	}
	if pair := [2]uint32{winner, loser}; !g.refused[pair] {
		g.refused[pair], r.refusals = true, append(r.refusals, why)
	}
	return false
}

func covers(all, some []string) bool {
	return !slices.ContainsFunc(some, func(name string) bool {
		_, found := slices.BinarySearch(all, name)
		return !found
	})
}
