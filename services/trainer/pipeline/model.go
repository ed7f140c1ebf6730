package pipeline

import (
	"context"
	"fmt"
	"slices"

	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/learn"
	"github.com/assay-btc/assay/services/trainer/nn/nets"
	"github.com/assay-btc/assay/services/trainer/prepare"
	"github.com/assay-btc/assay/services/trainer/rows"
)

// Model is a fitted pipeline. It is safe for concurrent use.
type Model struct {
	*Recipe
	// Embedder and Encoder are nil unless the recipe has them.
	Embedder, Encoder *Front
	// Scale is nil for trees.
	Scale      *prepare.Columns
	Classifier learn.Classifier
	// Calibration is nil unless the rows were a rows.Open.
	Calibration *Calibration
	// Background is a few training rows, as Widened gives them. In an explanation
	// they stand in for a feature that is left out.
	Background dataset.Matrix
}

// Front is a network that makes another learner's inputs.
type Front struct {
	Scale *prepare.Columns
	Net   *nets.Model
}

func (f *Front) apply(x dataset.Matrix, g dataset.Graph) dataset.Matrix {
	return f.Net.Embed(f.Scale.Apply(x), g)
}

// ReadsEdges says that the classifier itself is a graph network.
func (m *Model) ReadsEdges() bool { return m.kind.graph }

// Widened gives the first n rows, with what their neighbours add.
func (m *Model) Widened(s *dataset.Set, n int) dataset.Matrix {
	x := s.X.Slice(0, n)
	if m.GetAggregate() {
		x = x.Beside(aggregates(s, n))
	}
	if m.Embedder != nil {
		x = x.Beside(m.Embedder.apply(s.X, s.Graph).Slice(0, n))
	}
	return x
}

// Inputs is what the classifier is given for the first n rows of a set. A graph network gets all rows.
func (m *Model) Inputs(s *dataset.Set, n int) dataset.Matrix {
	if m.kind.graph {
		n = s.X.Rows
	}
	return m.Prepared(m.Widened(s, n))
}

// Prepared turns widened rows into the classifier's inputs.
func (m *Model) Prepared(x dataset.Matrix) dataset.Matrix {
	if m.Encoder != nil {
		x = m.Encoder.apply(x, dataset.Graph{})
	}
	if m.Scale != nil {
		x = m.scaled(x)
	}
	return x
}

// WidenedNames names the n columns of Widened.
func (m *Model) WidenedNames(columns []string, n int) []string {
	names := slices.Clone(columns)
	if m.GetAggregate() {
		names = append(names, aggregateNames(columns)...)
	}
	return numbered(names, "embedding", n)
}

// InputNames names the n columns of Inputs, for a kind whose rows are not levels.
func (m *Model) InputNames(columns []string, n int) []string {
	if m.Scale != nil {
		n = m.Scale.Inputs()
	}
	names := m.WidenedNames(columns, n)
	if m.Encoder != nil {
		names = numbered(nil, "code", n)
	}
	if m.Scale != nil {
		return m.Scale.Names(names)
	}
	return names
}

func numbered(names []string, stem string, n int) []string {
	for i := 1; len(names) < n; i++ {
		names = append(names, fmt.Sprint(stem, "_", i))
	}
	return names
}

// Score gives the probabilities of the first n rows of a set that reaches as far as the recipe says.
func (m *Model) Score(s *dataset.Set, n int) dataset.Matrix {
	return m.Calibrated(m.Classifier.Predict(m.Inputs(s, n), s.Graph).Slice(0, n))
}

// Predict gives some rows' probabilities.
func (m *Model) Predict(ctx context.Context, source rows.Source, keys []uint64) (dataset.Matrix, error) {
	return gather(ctx, source, keys, m.Reach(), m.Score)
}
