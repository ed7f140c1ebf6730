package prepare

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/learn"
)

// ranked is a row and a measure of it.
type ranked struct {
	row int32
	by  float32
}

// findNeighbours sets near for some rows, which it reorders. It halves many rows
// across the line between two of them, and searches each half alone.
func findNeighbours(x dataset.Matrix, rows []int32, near [][]int32, random *rand.Rand) {
	if len(rows) <= cellRows {
		learn.Run{}.Spread(len(rows), 32, func(_, from, to int) {
			for _, row := range rows[from:to] {
				near[row] = closest(x, row, rows)
			}
		})
		return
	}
	a, b, line := rows[random.IntN(len(rows))], rows[random.IntN(len(rows))], make([]ranked, len(rows))
	for i, row := range rows {
		line[i] = ranked{row, distance(x, row, a) - distance(x, row, b)}
	}
	slices.SortFunc(line, func(a, b ranked) int { return cmp.Or(cmp.Compare(a.by, b.by), cmp.Compare(a.row, b.row)) })
	for i := range rows {
		rows[i] = line[i].row
	}
	findNeighbours(x, rows[:len(rows)/2], near, random)
	findNeighbours(x, rows[len(rows)/2:], near, random)
}

// closest lists a row's nearest others, or itself if it is alone.
func closest(x dataset.Matrix, row int32, among []int32) (rows []int32) {
	best := make([]ranked, 0, nearest+1)
	for _, other := range among {
		if other == row && len(among) > 1 {
			continue
		}
		d, at := distance(x, row, other), len(best)
		for at > 0 && best[at-1].by > d {
			at--
		}
		best = slices.Insert(best, at, ranked{other, d})
		best = best[:min(len(best), nearest)]
	}
	for _, b := range best {
		rows = append(rows, b.row)
	}
	return rows
}

// distance is squared, and skips missing values.
func distance(x dataset.Matrix, a, b int32) (sum float32) {
	other := x.Row(int(b))
	for i, v := range x.Row(int(a)) {
		if d := v - other[i]; present(d) {
			sum += d * d
		}
	}
	return sum
}
