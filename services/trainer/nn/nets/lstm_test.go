package nets

import (
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/learn"
	"github.com/assay-btc/assay/services/trainer/weights"
)

// levelled has its class in one column of the second level of descendants.
func levelled(rows, width int) learn.Problem {
	r := rand.New(rand.NewPCG(1, 0))
	p := learn.Problem{X: dataset.NewMatrix(rows, Levels*width), Y: make([]int32, rows), Classes: 2}
	for i := range p.X.Data {
		p.X.Data[i] = r.Float32() - 0.5
	}
	for i := range rows {
		p.Y[i] = int32(i % 2)
		p.X.Row(i)[(AncestorLevels+1)*width] += float32(4*p.Y[i] - 2)
	}
	return p
}

func smallLSTM(epochs int, hidden ...int) Settings {
	return Settings{Epochs: epochs, LearningRate: 0.02, Hidden: hidden, Dropout: 0.2, Batch: 101}
}

// bench/peers/lstm_reference.py writes the file.
func TestLSTMAgreesWithPyTorch(t *testing.T) {
	t.Parallel()
	file, err := os.ReadFile("testdata/lstm-tc.safetensors")
	require.NoError(t, err)
	want, err := weights.Decode(file)
	require.NoError(t, err)
	x, none := dataset.Matrix{Rows: want["x"].Shape[0], Cols: want["x"].Shape[1], Data: want["x"].F32}, dataset.Graph{}
	m, err := Load(LSTMTC, want.Part("model"))
	require.NoError(t, err)
	require.Equal(t, want.Part("model"), m.Tensors(), "the state_dict, no more and no less")
	agree(t, want["probabilities"].F32, m.Predict(x, none).Data, "probabilities")
	agree(t, want["states"].F32, m.Embed(x, none).Data, "states")
	agree(t, want["saliency"].F32, m.Gradient(x, none, 0, 1).Row(0), "saliency")

	p, err := prepare(LSTMTC, learn.Problem{X: x, Y: want["y"].I32, Classes: 2})
	require.NoError(t, err)
	run := &training{kind: LSTMTC, s: Settings{LearningRate: 0.01, WeightDecay: 0.01}}
	run.adopt(m)
	agree(t, want["loss"].F32, []float32{run.backward(p, x, p.Y)}, "loss")
	require.Len(t, want.Part("gradient"), len(m.weights))
	for name, gradient := range want.Part("gradient") {
		agree(t, gradient.F32, run.tape.Weight(name).Gradient, name)
	}
	run.adam.Step(run.tape)
	for range 2 {
		require.NoError(t, run.step(t.Context(), p, x, p.Y))
	}
	agree(t, want["trained"].F32, m.Predict(x, none).Data, "after three steps")
}

// A width of 5 takes the portable cell, and 24 more than one panel.
func TestLSTMGradientsAreTheSlopesOfTheLoss(t *testing.T) {
	t.Parallel()
	for _, units := range []int{5, 24} {
		p, err := prepare(LSTMTC, levelled(7, 3))
		require.NoError(t, err)
		run := &training{kind: LSTMTC, s: smallLSTM(1, units, units)}
		require.NoError(t, run.shape(p))
		loss := func() float32 {
			run.tape.Begin(1, 2)
			return run.backward(p, p.X, p.Y)
		}
		for name, w := range run.model.weights {
			loss()
			checkSlope(t, name, w.F32, slices.Clone(run.tape.Weight(name).Gradient), loss)
		}
		m := run.model
		checkSlope(t, "input", p.X.Data, m.Gradient(p.X, p.Graph, 5, 1).Data, func() float32 { return m.Predict(p.X, p.Graph).Row(5)[1] })
	}
}

func TestLSTMLearnsTheSameBitsOnAnyThreadsAndAfterAResume(t *testing.T) {
	t.Parallel()
	p, s := levelled(450, 2), smallLSTM(8, 8, 8)
	var state []byte
	m := train(t, LSTMTC, p, s, learn.Run{Seed: 3, Threads: 1, Step: func(done, _ int, checkpoint func() []byte) error {
		if done == 5 {
			state = checkpoint()
		}
		return nil
	}})
	require.Equal(t, m.Tensors(), train(t, LSTMTC, p, s, learn.Run{Seed: 3, Threads: 5}).Tensors())
	require.Equal(t, m.Tensors(), train(t, LSTMTC, p, s, learn.Run{Seed: 3, Threads: 2, Resume: state}).Tensors())

	all := m.Predict(p.X, p.Graph)
	for row, class := range p.Y {
		require.Greater(t, all.Row(row)[class], float32(0.5))
	}
	require.Equal(t, all.Row(431), m.Predict(p.X.Slice(431, 432), p.Graph).Data, "a score does not depend on its batch")
	require.Zero(t, m.Predict(p.X.Slice(0, 0), p.Graph).Rows)
}

func TestLSTMRefusesWhatItCannotTake(t *testing.T) {
	t.Parallel()
	refused := func(p learn.Problem, s Settings, message string) {
		_, err := Train(t.Context(), LSTMTC, p, s, learn.Run{})
		require.ErrorContains(t, err, message)
	}
	refused(example(1, 20), smallLSTM(1, 8), "levels of trees")
	refused(levelled(4, 2), smallLSTM(1, 8, 16), "one width")
	refused(levelled(4, 2), smallLSTM(1, 4096), "at most 2048")
	refused(levelled(4, 2), Settings{Epochs: 1, LearningRate: 0.1, Hidden: []int{8}}, "batch")
}
