// Package linear learns logistic regression, and a support vector machine that
// is linear in a row's likeness to some landmark rows.
package linear

import (
	"errors"
	"fmt"
	"math"

	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/learn"
	"github.com/assay-btc/assay/services/trainer/weights"
)

// format numbers the layout of the tensors.
const format = 1

// Model gives the softmax of a linear function of a row, or of its kernel values.
type Model struct {
	kernel     *kernel // nil for logistic regression
	plane      plane
	importance []float32
}

// Predict gives each row's probability of each class. x has the model's columns.
func (m *Model) Predict(x dataset.Matrix, _ dataset.Graph) dataset.Matrix {
	out := dataset.NewMatrix(x.Rows, m.plane.outputs)
	learn.Run{}.Spread(x.Rows, span, func(_, from, to int) {
		rows := x.Slice(from, to)
		if m.kernel != nil {
			rows = m.kernel.values(rows)
		}
		m.plane.each(rows, func(row int, _, scores []float64) {
			learn.Probabilities(scores)
			narrow(out.Row(from+row), scores)
		})
	})
	return out
}

// Importance is each column's share of how far the probabilities of some
// training rows move when its values are swapped between them.
func (m *Model) Importance() []float64 {
	return widen(make([]float64, len(m.importance)), m.importance)
}

// measure sets the importance.
func (m *Model) measure(sample dataset.Matrix) {
	before, moves, total := m.Predict(sample, dataset.Graph{}), make([]float64, sample.Cols), 1e-30
	swapped := dataset.NewMatrix(sample.Rows, sample.Cols)
	for column := range moves {
		copy(swapped.Data, sample.Data)
		for row := range sample.Rows {
			swapped.Row(row)[column] = sample.Row((row + 1) % sample.Rows)[column]
		}
		for i, p := range m.Predict(swapped, dataset.Graph{}).Data {
			moves[column] += math.Abs(float64(p - before.Data[i]))
		}
		total += moves[column]
	}
	for _, move := range moves {
		m.importance = append(m.importance, float32(move/total))
	}
}

// Tensors is all of the model but its kind.
func (m *Model) Tensors() weights.Tensors {
	t := weights.Tensors{
		"shape":      weights.Ints([]int32{format, int32(m.plane.outputs)}),
		"weight":     weights.Floats(narrow(make([]float32, len(m.plane.w)), m.plane.w), m.plane.outputs, len(m.plane.w)/m.plane.outputs),
		"importance": weights.Floats(m.importance),
	}
	if k := m.kernel; k != nil {
		t["landmarks"], t["gamma"] = weights.Floats(k.landmarks.Data, k.landmarks.Rows, k.landmarks.Cols), weights.Floats([]float32{k.gamma})
	}
	return t
}

// Load undoes Tensors.
func Load(kind string, t weights.Tensors) (*Model, error) {
	shape, e1 := t.Ints("shape", 2)
	importance, e2 := t.Floats("importance", -1)
	if err := errors.Join(Defaults(kind).suit(kind), e1, e2); err != nil {
		return nil, err
	}
	if shape[0] != format {
		return nil, fmt.Errorf("the model has format %d, and this release reads %d", shape[0], format)
	}
	malformed := errors.New("the model's weights are malformed")
	m, classes, inputs := &Model{importance: importance}, int(shape[1]), len(importance)
	if classes < 2 || inputs == 0 || !dataset.Finite(importance...) {
		return nil, malformed
	}
	if kind == SVM {
		landmarks, e1 := t.Floats("landmarks", -1)
		gamma, e2 := t.Floats("gamma", 1)
		if e1 != nil || e2 != nil || len(landmarks) == 0 || len(landmarks)%inputs != 0 || !dataset.Finite(landmarks...) || !dataset.Finite(gamma...) || gamma[0] < 0 {
			return nil, malformed
		}
		m.kernel = newKernel(dataset.Matrix{Rows: len(landmarks) / inputs, Cols: inputs, Data: landmarks}, gamma[0])
		inputs = m.kernel.landmarks.Rows
	}
	w, err := t.Floats("weight", classes*(inputs+1))
	if err != nil || !dataset.Finite(w...) {
		return nil, malformed
	}
	m.plane = plane{classes, widen(make([]float64, len(w)), w)}
	return m, nil
}

func widen(into []float64, from []float32) []float64 {
	for i, v := range from {
		into[i] = float64(v)
	}
	return into
}

func narrow(into []float32, from []float64) []float32 {
	for i, v := range from {
		into[i] = float32(v)
	}
	return into
}
