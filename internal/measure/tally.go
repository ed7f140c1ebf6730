package measure

import "math/bits"

// tally sums the weight of some edges by the community at their far end. Its
// hash table is sized for those edges alone, so it stays in the nearest cache.
type tally struct {
	sums   []communitySum // in order of first sight
	slots  []int32        // an index into sums, plus one
	shift  uint
	far    []int32
	used   int      // of far
	warmed float64  // written only so that reads which warm the cache are compiled
	_      [64]byte // keeps threads' tallies off one cache line
}

type communitySum struct {
	community int32
	weight    float64
}

// reset empties the tally, and makes room for so many communities.
func (t *tally) reset(communities int) {
	width := bits.Len(uint(communities|7)) + 2
	if cap(t.slots) < 1<<width {
		t.slots = make([]int32, max(1<<width, 256))
	}
	t.sums, t.slots, t.shift = t.sums[:0], t.slots[:1<<width], uint(64-width)
	clear(t.slots)
}

// lookUp finds the communities at the far end of some nodes' edges, which add
// must then be given in the same order. A tight loop over the edges of many
// nodes lets its cache misses overlap.
func (t *tally) lookUp(g *Graph, nodes, community []int32) {
	far := t.far[:0]
	for _, v := range nodes {
		far = append(far, g.Neighbours(v)...)
	}
	for i, u := range far {
		far[i] = community[u]
	}
	t.far, t.used = far, 0
}

// add counts the edges of v, except for loops.
func (t *tally) add(g *Graph, v int32) {
	neighbours, sums, slots := g.Neighbours(v), t.sums, t.slots
	far, weights := t.far[t.used:][:len(neighbours)], g.weights
	if weights != nil {
		weights = weights[g.first[v]:]
	}
	for i, c := range far {
		if neighbours[i] == v {
			continue
		}
		weight := 1.0
		if weights != nil {
			weight = float64(weights[i])
		}
		slot := int(uint64(c) * 0x9e3779b97f4a7c15 >> (t.shift & 63))
		for slots[slot] != 0 && sums[slots[slot]-1].community != c {
			slot = (slot + 1) & (len(slots) - 1)
		}
		if at := slots[slot]; at != 0 {
			sums[at-1].weight += weight
		} else {
			sums = append(sums, communitySum{c, weight})
			slots[slot] = int32(len(sums))
		}
	}
	t.sums, t.used = sums, t.used+len(far)
}
