package rows

import "github.com/assay-btc/assay/services/trainer/dataset"

func edgesByRow(s *dataset.Set) [][]dataset.Edge {
	touching := make([][]dataset.Edge, s.X.Rows)
	for _, e := range s.Graph.Edges {
		if touching[e.From] = append(touching[e.From], e); e.From != e.To {
			touching[e.To] = append(touching[e.To], e)
		}
	}
	return touching
}

// near is a row and those within some hops of it, with their true degrees.
func (t *Table) near(row int32, hops int) *dataset.Set {
	touching, rows, place := t.touching(), []int32{row}, map[int32]int32{row: 0}
	for hop, done := 0, 0; hop < hops; hop++ {
		for end := len(rows); done < end; done++ {
			for _, e := range touching[rows[done]] {
				other := e.From ^ e.To ^ rows[done]
				if _, seen := place[other]; !seen {
					place[other], rows = int32(len(rows)), append(rows, other)
				}
			}
		}
	}
	g := dataset.Graph{Outside: dataset.Pick(t.set.Graph.Outside, rows)}
	if g.Outside == nil {
		g.Outside = make([]int32, len(rows))
	}
	for at, row := range rows {
		for _, e := range touching[row] {
			if other, inside := place[e.From^e.To^row]; !inside {
				g.Outside[at]++
			} else if e.From == row {
				g.Edges = append(g.Edges, dataset.Edge{From: int32(at), To: other})
			}
		}
	}
	return &dataset.Set{Columns: t.set.Columns, X: t.set.X.Take(rows), Keys: dataset.Pick(t.set.Keys, rows), Graph: g}
}
