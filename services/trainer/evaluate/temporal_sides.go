package evaluate

import "math"

// maxPasses bounds the rounds in which groups may change sides.
const maxPasses = 8

// straddler is a group with rows both before and after a cut.
type straddler struct {
	group int
	parts []part
}

// part counts a group's rows of one class, before the cut and after it.
type part struct {
	class int32
	rows  [2]int
}

// assign gives each group a side: 0 to train, 1 to test. A group that straddles
// the cut goes where it adds most worth, and moves while that adds more.
func (t *timeline) assign(last int32) []int {
	sides, held := make([]int, len(t.groups)), make([][2]int, len(t.Classes))
	hold := func(parts []part, side, sign int) {
		for _, p := range parts {
			held[p.class][side] += sign * p.rows[side]
		}
	}
	var straddlers []straddler
	for i, g := range t.groups {
		parts := make([]part, len(g))
		var has [2]bool
		for j, rows := range g {
			parts[j].class = t.Y[rows[0]]
			for _, row := range rows {
				parts[j].rows[t.side(row, last)]++
				has[t.side(row, last)] = true
			}
		}
		if has[0] && has[1] {
			straddlers = append(straddlers, straddler{i, parts})
			continue
		}
		sides[i] = t.side(g[0][0], last)
		hold(parts, sides[i], 1)
	}
	// The first pass places them, smallest first.
	for pass, moved := 0, true; moved && pass < maxPasses; pass++ {
		moved = pass == 0
		for i := range straddlers {
			s := straddlers[len(straddlers)-1-i]
			if pass > 0 {
				hold(s.parts, sides[s.group], -1)
			}
			var gain [2]float64
			for side, weight := range [2]float64{1 - t.share, t.share} {
				for _, p := range s.parts {
					n := held[p.class][side]
					gain[side] += worth(n+p.rows[side], weight) - worth(n, weight)
				}
			}
			if side := sides[s.group]; gain[1-side] > gain[side] {
				sides[s.group], moved = 1-side, true
			}
			hold(s.parts, sides[s.group], 1)
		}
	}
	alone := make([][]straddler, len(held))
	for _, s := range straddlers {
		if c := s.parts[0].class; len(s.parts) == 1 && min(held[c][0], held[c][1]) < MinRows {
			alone[c] = append(alone[c], s)
		}
	}
	for c, free := range alone {
		for _, s := range free {
			hold(s.parts, sides[s.group], -1)
		}
		rescue(free, held[c], sides)
	}
	return sides
}

// rescue finds sides for the groups of a class that single moves left short, if
// any give it MinRows on both. Without them it holds so many rows.
func rescue(free []straddler, held [2]int, sides []int) {
	type choice struct {
		group, side, kept int
		earlier           *choice
	}
	// The choices that keep most rows, for each pair of counts up to MinRows.
	type table [MinRows + 1][MinRows + 1]*choice
	var best table
	best[min(held[0], MinRows)][min(held[1], MinRows)] = new(choice)
	for _, s := range free {
		var next table
		for train := range best {
			for test, earlier := range best[train] {
				for side := 0; side < 2 && earlier != nil; side++ {
					n, rows := [2]int{train, test}, s.parts[0].rows[side]
					n[side] = min(n[side]+rows, MinRows)
					if rival := next[n[0]][n[1]]; rival == nil || earlier.kept+rows > rival.kept {
						next[n[0]][n[1]] = &choice{s.group, side, earlier.kept + rows, earlier}
					}
				}
			}
		}
		best = next
	}
	for c := best[MinRows][MinRows]; c != nil && c.earlier != nil; c = c.earlier {
		sides[c.group] = c.side
	}
}

// worth is that of a side's n rows of a class. Reaching MinRows comes before all
// else. Past it, the logarithm favours rare classes, and sides in proportion to their weights.
func worth(n int, weight float64) float64 {
	return 100*float64(min(n, MinRows)) + weight*math.Log1p(float64(n))
}
