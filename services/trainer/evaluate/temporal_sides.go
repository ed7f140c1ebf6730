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
	return sides
}

// worth is that of a side's n rows of a class. Reaching MinRows comes before all
// else. Past it, the logarithm favours rare classes, and sides in proportion to their weights.
func worth(n int, weight float64) float64 {
	return 100*float64(min(n, MinRows)) + weight*math.Log1p(float64(n))
}
