package linear

import (
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/learn"
)

// importanceRows is how many rows the importance is measured on.
const importanceRows = 128

// trainer takes a run through its fits, each of the same number of epochs.
type trainer struct {
	Settings
	run    learn.Run
	random *rand.Rand
	// fits are planned, and begun of them have been.
	fits, begun int
	state       struct {
		Epochs  int // over all fits
		Weights [][]float64
	}
}

// Train fits a model of a kind. Its steps are epochs.
func Train(ctx context.Context, kind string, p learn.Problem, s Settings, run learn.Run) (*Model, error) {
	classWeights, err := p.LossWeights()
	if err = errors.Join(err, s.suit(kind)); err != nil {
		return nil, err
	}
	if !dataset.Finite(p.X.Data...) {
		return nil, errors.New("a linear model cannot learn from missing or infinite values")
	}
	t := &trainer{Settings: s, run: run, random: rand.New(rand.NewPCG(run.Seed, 0)), fits: 1}
	if run.Resume != nil && json.Unmarshal(run.Resume, &t.state) != nil {
		return nil, errors.New("the checkpoint is malformed")
	}
	o := objective{x: p.X, y: p.Y, weights: dataset.Pick(classWeights, p.Y), outputs: p.Classes, loss: logLoss, c: s.C}
	if p.Classes == 2 {
		o.outputs = 1
	}
	m := new(Model)
	if kind == SVM {
		m.kernel, m.plane, err = t.svm(ctx, o)
	} else {
		m.plane, err = t.fit(ctx, o)
	}
	if err != nil {
		return nil, err
	}
	if p.Classes == 2 { // class 0 scores 0
		m.plane = plane{2, append(make([]float64, len(m.plane.w)), m.plane.w...)}
	}
	stored := narrow(make([]float32, len(m.plane.w)), m.plane.w)
	if widen(m.plane.w, stored); !dataset.Finite(stored...) {
		return nil, errors.New("the weights overflowed; scale the columns")
	}
	m.measure(p.X.Take(t.shuffled(p.X.Rows)[:min(p.X.Rows, importanceRows)]))
	return m, nil
}

func (t *trainer) shuffled(n int) []int32 {
	return dataset.Shuffle(t.random, dataset.Every(n))
}

// fit does the epochs of the next fit that a checkpoint does not hold.
func (t *trainer) fit(ctx context.Context, o objective) (plane, error) {
	size := o.outputs * (o.x.Cols + 1)
	if t.begun == len(t.state.Weights) {
		t.state.Weights = append(t.state.Weights, make([]float64, size))
	}
	w := t.state.Weights[t.begun]
	if t.begun++; len(w) != size {
		return plane{}, errors.New("the checkpoint is of another problem")
	}
	for t.state.Epochs < t.begun*t.Epochs {
		if err := o.epoch(ctx, w, t.run); err != nil {
			return plane{}, err
		}
		t.state.Epochs++
		if err := t.run.Report(t.state.Epochs, t.fits*t.Epochs, t.checkpoint); err != nil {
			return plane{}, err
		}
	}
	return plane{o.outputs, slices.Clone(w)}, nil
}

func (t *trainer) checkpoint() []byte {
	text, _ := json.Marshal(t.state) // the weights are finite
	return text
}
