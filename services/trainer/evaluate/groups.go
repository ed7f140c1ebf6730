package evaluate

import (
	"cmp"
	"slices"

	"github.com/assay-btc/assay/services/trainer/dataset"
)

// group is the labelled rows of one entity, as a list for each of its classes.
type group [][]int32

// groupsOf gathers rows by entity. Without entities, each row is a group.
func groupsOf(s *dataset.Set, rows []int32) (groups []group) {
	entity := func(row int32) uint64 {
		if s.Groups == nil {
			return uint64(row)
		}
		return s.Groups[row]
	}
	rows = slices.Clone(rows)
	slices.SortFunc(rows, func(a, b int32) int {
		return cmp.Or(cmp.Compare(entity(a), entity(b)), cmp.Compare(s.Y[a], s.Y[b]))
	})
	for from, to := 0, 0; from < len(rows); from = to {
		for to < len(rows) && entity(rows[to]) == entity(rows[from]) && s.Y[rows[to]] == s.Y[rows[from]] {
			to++
		}
		if from == 0 || entity(rows[from]) != entity(rows[from-1]) {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], rows[from:to])
	}
	return groups
}

func largestFirst(groups []group) {
	size := func(g group) (n int) {
		for _, rows := range g {
			n += len(rows)
		}
		return n
	}
	slices.SortStableFunc(groups, func(a, b group) int { return size(b) - size(a) })
}
