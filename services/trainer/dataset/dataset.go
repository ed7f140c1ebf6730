// Package dataset is the rows that models learn from and score, whatever their source.
package dataset

import (
	"math/rand/v2"
)

// Unlabelled is the class of a row that has none.
const Unlabelled = -1

// The classes of the illicit task.
const (
	Licit   = 0
	Illicit = 1
)

// IllicitClasses names them.
var IllicitClasses = []string{"licit", "illicit"}

// Set is some rows, and the edges between them. Its slices other than Columns,
// Classes and Thinning have an entry for each row.
type Set struct {
	Columns []string
	X       Matrix
	// Keys name the rows within their source: positions, or Elliptic's ids.
	Keys []uint64
	// Y is an index into Classes, or Unlabelled.
	Y       []int32
	Classes []string
	// Thinning, if not nil, says for each class how many of the source's rows
	// one row here stands for. It is 1 for a class that was not sampled.
	Thinning []float64
	// Steps are the rows' periods, which rise with time.
	Steps []int32
	// Groups, if not nil, are the rows' entities. One must not be on both sides of a split.
	Groups []uint64
	Graph  Graph
}

// Edge says that row To spends from row From.
type Edge struct{ From, To int32 }

// Graph has each edge once, and none from a row to itself. Networks use them both ways.
type Graph struct {
	Edges []Edge
	// Outside, if not nil, counts each row's edges that a neighbourhood leaves
	// out. They add to its degree.
	Outside []int32
}

// Take is the subgraph on some of the set's rows, as if there were no others.
func (s *Set) Take(rows []int32) *Set {
	taken := &Set{
		Columns: s.Columns, X: s.X.Take(rows), Keys: Pick(s.Keys, rows), Y: Pick(s.Y, rows), Classes: s.Classes, Thinning: s.Thinning,
		Steps: Pick(s.Steps, rows), Groups: Pick(s.Groups, rows), Graph: Graph{Outside: Pick(s.Graph.Outside, rows)},
	}
	after := make([]int32, s.X.Rows) // a row's new number, plus one
	for i, row := range rows {
		after[row] = int32(i) + 1
	}
	for _, e := range s.Graph.Edges {
		if after[e.From] > 0 && after[e.To] > 0 {
			taken.Graph.Edges = append(taken.Graph.Edges, Edge{after[e.From] - 1, after[e.To] - 1})
		}
	}
	return taken
}

// Pick copies some entries of a column, or gives nil for nil.
func Pick[T any](column []T, rows []int32) []T {
	if column == nil {
		return nil
	}
	picked := make([]T, len(rows))
	for i, row := range rows {
		picked[i] = column[row]
	}
	return picked
}

// Labelled lists the rows that have a class.
func Labelled(y []int32) (rows []int32) {
	for row, class := range y {
		if class != Unlabelled {
			rows = append(rows, int32(row))
		}
	}
	return rows
}

// Every lists the rows from 0 up to n.
func Every(n int) []int32 {
	all := make([]int32, n)
	for i := range all {
		all[i] = int32(i)
	}
	return all
}

// Shuffle reorders a list in place, and returns it.
func Shuffle[T any](random *rand.Rand, list []T) []T {
	random.Shuffle(len(list), func(a, b int) { list[a], list[b] = list[b], list[a] })
	return list
}
