package measure

import "math/bits"

// tally sums the weight of some edges by the community at their far end. Its
// hash table is sized for those edges alone, so it stays in the nearest cache.
type tally struct {
	sums  []communitySum // in order of first sight
	slots []int32        // an index into sums, plus one
	shift uint
	far   []int32
	_     [64]byte // keeps threads' tallies off one cache line
}

type communitySum struct {
	community int32
	weight    float64
}

// reset empties the tally, and makes room for so many communities.
func (t *tally) reset(communities int) {
	width := bits.Len(uint(communities)) + 2
	if cap(t.slots) < 1<<width {
		t.slots = make([]int32, max(1<<width, 256))
	}
	t.sums, t.slots, t.shift = t.sums[:0], t.slots[:1<<width], uint(64-width)
	clear(t.slots)
}

// add counts the edges of v, except for loops.
func (t *tally) add(g *Graph, v int32, community []int32) {
	neighbours, far := g.Neighbours(v), t.far[:0]
	for _, u := range neighbours { // a loop of its own lets the cache misses overlap
		far = append(far, community[u])
	}
	first, sums, slots := g.first[v], t.sums, t.slots
	for i, c := range far {
		if neighbours[i] == v {
			continue
		}
		slot := int(uint64(c) * 0x9e3779b97f4a7c15 >> (t.shift & 63))
		for slots[slot] != 0 && sums[slots[slot]-1].community != c {
			slot = (slot + 1) & (len(slots) - 1)
		}
		if at := slots[slot]; at != 0 {
			sums[at-1].weight += g.weight(first + i)
		} else {
			sums = append(sums, communitySum{c, g.weight(first + i)})
			slots[slot] = int32(len(sums))
		}
	}
	t.sums, t.far = sums, far
}
