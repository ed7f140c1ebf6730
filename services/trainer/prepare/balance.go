package prepare

import (
	"math/rand/v2"
	"slices"

	"github.com/assay-btc/assay/services/trainer/dataset"
)

const (
	// nearest is how many neighbours a row may be mixed with.
	nearest = 5
	// cellRows is the most rows among which neighbours are found exactly.
	cellRows = 512
	// maxGrowth bounds a topped-up class, as a multiple of the mean class.
	maxGrowth = 4
)

// byClass lists each class's rows, and counts the labelled rows and the classes that have any.
func byClass(y []int32, classes int) (members [][]int32, rows, used int) {
	members = make([][]int32, classes)
	for _, row := range dataset.Labelled(y) {
		if rows++; members[y[row]] == nil {
			used++
		}
		members[y[row]] = append(members[y[row]], row)
	}
	return members, rows, used
}

// ClassWeights gives every class the same weight in all, and the labelled rows
// a mean weight of 1. A class with no rows gets 1.
func ClassWeights(y []int32, classes int) []float32 {
	members, rows, used := byClass(y, classes)
	weights := slices.Repeat([]float32{1}, classes)
	for class, own := range members {
		if len(own) > 0 {
			weights[class] = float32(float64(rows) / float64(used*len(own)))
		}
	}
	return weights
}

// SMOTE returns the rows, and then new ones that top each class up to the
// largest, or to four times the mean class if that is less. A new row lies
// between a row and one of its nearest neighbours of the same class.
func SMOTE(x dataset.Matrix, y []int32, classes int, seed uint64) (dataset.Matrix, []int32) {
	members, rows, used := byClass(y, classes)
	target := 0
	for _, own := range members {
		target = max(target, min(len(own), maxGrowth*rows/max(used, 1)))
	}
	labels := slices.Clone(y)
	for class, own := range members {
		for n := len(own); n > 0 && n < target; n++ {
			labels = append(labels, int32(class))
		}
	}
	out := dataset.NewMatrix(len(labels), x.Cols)
	copy(out.Data, x.Data)
	random, near := rand.New(rand.NewPCG(seed, 0)), make([][]int32, x.Rows)
	for row := x.Rows; row < out.Rows; row++ {
		own := members[labels[row]]
		if near[own[0]] == nil {
			findNeighbours(x, own, near, random)
		}
		from := own[random.IntN(len(own))]
		a, b, mixed, way := x.Row(int(from)), x.Row(int(near[from][random.IntN(len(near[from]))])), out.Row(row), random.Float32()
		for i := range mixed {
			if mixed[i] = a[i] + way*(b[i]-a[i]); !present(mixed[i]) {
				mixed[i] = a[i]
			}
		}
	}
	return out, labels
}
