package coinjoin

import "slices"

// group is the outputs of one value.
type group struct {
	value int64
	count int
}

// tally counts values and owners in buffers that it reuses.
type tally struct {
	values []int64
	groups []group
	owners []uint64
}

// groupByValue returns groups in rising order of value, valid until the next call.
func (t *tally) groupByValue(coins []Coin) []group {
	t.values, t.groups = t.values[:0], t.groups[:0]
	for i := range coins {
		t.values = append(t.values, coins[i].Value)
	}
	slices.Sort(t.values)
	for i, value := range t.values {
		if i == 0 || value != t.values[i-1] {
			t.groups = append(t.groups, group{value: value})
		}
		t.groups[len(t.groups)-1].count++
	}
	return t.groups
}

// countOwners counts each coin without an owner id as an owner of its own,
// since it may be one.
func (t *tally) countOwners(coins []Coin) int {
	t.owners = t.owners[:0]
	for i := range coins {
		if coins[i].Owner != 0 {
			t.owners = append(t.owners, coins[i].Owner)
		}
	}
	slices.Sort(t.owners)
	return len(coins) - len(t.owners) + len(slices.Compact(t.owners))
}

// commonest returns the largest group with a value from least to most, and of
// two as large the one of higher value.
func commonest(groups []group, least, most int64) (best group) {
	for _, g := range groups {
		if g.count >= best.count && g.value >= least && g.value <= most {
			best = g
		}
	}
	return best
}

// countRepeated counts the values that two or more outputs share.
func countRepeated(groups []group) (n int) {
	for _, g := range groups {
		if g.count > 1 {
			n++
		}
	}
	return n
}

func (g group) match(family Family, confidence int) Match {
	return Match{Family: family, Confidence: uint8(confidence), Denomination: g.value, EqualOutputs: g.count}
}
