package nets

import (
	"math"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/learn"
	"github.com/assay-btc/assay/services/trainer/weights"
)

// agree wants each value within 1e-4, and within that share of the largest if it is below 1.
func agree(t *testing.T, want, got []float32, name string) {
	t.Helper()
	require.Len(t, got, len(want), name)
	largest := float64(max(slices.Max(want), -slices.Min(want)))
	require.InDeltaSlice(t, want, got, 1e-4*math.Min(1, largest)+1e-8, name)
}

// bench/peers/networks_reference.py writes the files.
func TestGraphNetworksAgreeWithPyTorchGeometric(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{GCN, GAT} {
		file, err := os.ReadFile("testdata/" + kind + ".safetensors")
		require.NoError(t, err)
		want, err := weights.Decode(file)
		require.NoError(t, err)
		x := dataset.Matrix{Rows: want["x"].Shape[0], Cols: want["x"].Shape[1], Data: want["x"].F32}
		var g dataset.Graph
		for pair := range slices.Chunk(want["edges"].I32, 2) {
			g.Edges = append(g.Edges, dataset.Edge{From: pair[0], To: pair[1]})
		}
		m, err := Load(kind, want.Part("model"))
		require.NoError(t, err)
		require.Equal(t, want.Part("model"), m.Tensors(), "the state_dict, no more and no less")
		agree(t, want["probabilities"].F32, m.Predict(x, g).Data, kind)
		agree(t, want["saliency"].F32, m.Gradient(x, g, 0, 1).Data, kind+" saliency")

		p, err := prepare(kind, learn.Problem{X: x, Y: want["y"].I32, Classes: 3, ClassWeights: want["class_weights"].F32, Graph: g})
		require.NoError(t, err)
		run := &training{kind: kind, s: Settings{LearningRate: 0.01, WeightDecay: 0.01}}
		run.adopt(m)
		agree(t, want["loss"].F32, []float32{run.backward(p, x, p.Y)}, kind+" loss")
		require.NotEmpty(t, want.Part("gradient"))
		for name, gradient := range want.Part("gradient") {
			agree(t, gradient.F32, run.tape.Weight(name).Gradient, kind+" "+name)
		}
		run.adam.Step(run.tape)
		for range 2 {
			require.NoError(t, run.step(t.Context(), p, x, p.Y))
		}
		agree(t, want["trained"].F32, m.Predict(x, g).Data, kind+" after three steps")
	}
}
