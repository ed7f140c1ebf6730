package pipeline

import (
	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/prepare"
)

// byLevel gives each level of a row a row of its own, so that all the levels share one scale.
func (k kind) byLevel(x dataset.Matrix) dataset.Matrix {
	n := max(k.levels, 1)
	return dataset.Matrix{Rows: x.Rows * n, Cols: x.Cols / n, Data: x.Data}
}

func (r *Recipe) fitScale(x dataset.Matrix) *prepare.Columns {
	x = r.kind.byLevel(x)
	return prepare.Fit(x, dataset.Every(x.Rows), r.scaling())
}

func (m *Model) scaled(x dataset.Matrix) dataset.Matrix {
	levels := m.Scale.Apply(m.kind.byLevel(x))
	return dataset.Matrix{Rows: x.Rows, Cols: levels.Cols * max(m.kind.levels, 1), Data: levels.Data}
}
