package experiment

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/pipeline"
	"github.com/assay-btc/assay/services/trainer/rows"
)

const shuffledRows = 1000

// shuffledLosses gives, for each column, how much the log loss of some test rows
// rises when their values in it are shuffled.
func (e *experiment) shuffledLosses(ctx context.Context, m *pipeline.Model, tested []int32) ([]float64, error) {
	random, drawn := rand.New(rand.NewPCG(e.req.GetSeed(), 6)), slices.Clone(tested)
	dataset.Shuffle(random, drawn)
	drawn = drawn[:min(len(drawn), shuffledRows)]
	s, err := e.source.Around(ctx, dataset.Pick(e.labelled.Keys, drawn), rows.Reach{})
	if err != nil {
		return nil, err
	}
	loss := func(x dataset.Matrix) (sum float64) {
		p := m.Classifier.Predict(m.Prepared(x), dataset.Graph{})
		for i, row := range drawn {
			sum -= math.Log(max(float64(p.Row(i)[e.labelled.Y[row]]), 1e-6))
		}
		return sum
	}
	base, rises := loss(s.X), make([]float64, s.X.Cols)
	for c := range rises {
		x := s.X
		x.Data = slices.Clone(x.Data)
		random.Shuffle(x.Rows, func(a, b int) { x.Row(a)[c], x.Row(b)[c] = x.Row(b)[c], x.Row(a)[c] })
		rises[c] = max(loss(x)-base, 0)
	}
	return rises, ctx.Err()
}
