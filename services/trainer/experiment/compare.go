package experiment

import (
	"errors"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/evaluate"
)

// ErrUnpaired is two models that cannot be compared row by row.
var ErrUnpaired = errors.New("the two models were not tested on the same rows with the same classes; train both on the same data with the same split")

// Compare pairs two models' predictions on the test rows that they share.
func Compare(a, b *assayv1.Scores, classes []string) (*assayv1.Comparison, error) {
	inB := make(map[string]int32, len(b.GetIds()))
	for row, id := range b.GetIds() {
		inB[id] = int32(row)
	}
	var rowsA, rowsB []int32
	for row, id := range a.GetIds() {
		if other, ok := inB[id]; ok && a.GetClasses()[row] == b.GetClasses()[other] {
			rowsA, rowsB = append(rowsA, int32(row)), append(rowsB, other)
		}
	}
	if len(rowsA) == 0 {
		return nil, ErrUnpaired
	}
	shared := func(s *assayv1.Scores, rows []int32) dataset.Matrix {
		return dataset.Matrix{Rows: len(s.GetIds()), Cols: len(classes), Data: s.GetProbabilities()}.Take(rows)
	}
	y, pa, pb := dataset.Pick(a.GetClasses(), rowsA), shared(a, rowsA), shared(b, rowsB)
	return &assayv1.Comparison{
		Rows: int64(len(y)), MetricsA: evaluate.Score(y, pa, classes, nil).GetMetrics(), MetricsB: evaluate.Score(y, pb, classes, nil).GetMetrics(),
		Mcnemar: evaluate.McNemar(y, evaluate.Predicted(pa), evaluate.Predicted(pb)),
	}, nil
}
