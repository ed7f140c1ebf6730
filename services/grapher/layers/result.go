package layers

import (
	"cmp"
	"iter"
	"slices"

	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/sets"
)

// Result is the entities under a Choice. It takes 5 bytes an address and 16 a
// merge, never changes, and is safe for concurrent use.
type Result struct {
	Choice
	// These count by Rule.
	Merges, RefusedLarge, RefusedLabelled [ruleCount]int64
	// Disputed counts the transactions in which change tests named different outputs.
	Disputed int64
	Entities int64

	members  *sets.Members
	scripts  map[uint32]uint32 // by root, the members that have no address
	forest   sets.Forest
	log      []merge                   // in order of loser, once finished
	anchors  map[schema.Pos]schema.Pos // by transaction, where that is not the payer
	refusals []Refusal
}

const ruleBits = 4

type merge struct {
	loser, winner uint32
	cause         uint64 // the output's position, then the Rule
}

func (r *Result) root(address schema.Pos) uint32 { return r.forest.Find(r.members.Number(address)) }

func (r *Result) finish(scripts []schema.Pos) {
	r.forest.Flatten()
	r.scripts = map[uint32]uint32{}
	for _, script := range scripts {
		r.scripts[r.root(script)]++
	}
	slices.SortFunc(r.log, func(a, b merge) int { return cmp.Compare(a.loser, b.loser) })
}

// Entity gives the oldest address joined to an address.
func (r *Result) Entity(address schema.Pos) schema.Pos { return r.members.Address(r.root(address)) }

// Size counts the printable addresses of an address's entity.
func (r *Result) Size(address schema.Pos) int64 { return int64(r.forest.Size(r.root(address))) }

// Members walks an entity's addresses in order, starting at one of them.
func (r *Result) Members(from schema.Pos) iter.Seq[schema.Pos] {
	return func(yield func(schema.Pos) bool) {
		root, first := r.root(from), r.members.Number(from)
		// Counting lets a walk from the root end at the last member.
		for i, left := first, r.forest.Size(root)+r.scripts[root]; i < r.members.Count && left > 0; i++ {
			if i == root || r.forest[i] == root {
				if left--; !yield(r.members.Address(i)) {
					return
				}
			}
		}
	}
}

// Holds reports whether a position is an address.
func (r *Result) Holds(p schema.Pos) bool { return r.members.Holds(p) }

// Merge is a schema.Merge whose Input is the output that a layer joined.
type Merge struct {
	schema.Merge
	Rule Rule
}

// Lost finds the merge by which a layer joined an entity to an older one.
func (r *Result) Lost(entity schema.Pos) (Merge, bool) {
	if i, found := r.find(entity); found {
		return r.at(i), true
	}
	return Merge{}, false
}

// Siblings gives up to n merges with the same winner as m, of the next older losers.
func (r *Result) Siblings(m schema.Merge, n int) (merges []Merge) {
	at, _ := r.find(m.Loser)
	for i := at - 1; i >= 0 && len(merges) < n && r.log[i].loser > r.log[at].winner; i-- {
		if r.log[i].winner == r.log[at].winner {
			merges = append(merges, r.at(i))
		}
	}
	return merges
}

func (r *Result) find(loser schema.Pos) (int, bool) {
	return slices.BinarySearchFunc(r.log, r.members.Number(loser), func(m merge, n uint32) int { return cmp.Compare(m.loser, n) })
}

func (r *Result) at(i int) Merge {
	m := r.log[i]
	return Merge{
		schema.Merge{Loser: r.members.Address(m.loser), Input: schema.Pos(m.cause >> ruleBits), Winner: r.members.Address(m.winner)},
		Rule(m.cause & (1<<ruleBits - 1)),
	}
}

// Anchor gives the address to which a layer joined a transaction's outputs, or 0 for its payer.
func (r *Result) Anchor(tx schema.Pos) schema.Pos { return r.anchors[tx] }

// Refusals gives, oldest first, the first refused merge with each entity that
// the guard kept apart from that of an address. From is on the address's side.
func (r *Result) Refusals(address schema.Pos) (refusals []Refusal) {
	root, seen := r.root(address), map[uint32]bool{}
	for _, refusal := range r.refusals {
		if r.root(refusal.To) == root {
			refusal.From, refusal.To = refusal.To, refusal.From
		}
		if other := r.root(refusal.To); r.root(refusal.From) == root && other != root && !seen[other] {
			seen[other], refusals = true, append(refusals, refusal)
		}
	}
	return refusals
}
