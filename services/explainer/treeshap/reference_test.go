package treeshap

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/trees"
	"github.com/assay-btc/assay/services/trainer/weights"
)

var retrain = flag.Bool("retrain", false, "write new trees and rows to testdata; then run bench/peers/treeshap.py FILE 1 on each file")

func TestValuesAgreeWithTheShapPackage(t *testing.T) {
	t.Parallel()
	const rows, columns = 20, 16
	for _, kind := range kinds {
		path := filepath.Join("testdata", kind+".safetensors")
		if *retrain {
			m, x := trained(t, kind, 300, columns, 2, 0.5)
			tensors := m.Tensors()
			tensors["x"] = weights.Floats(x.Slice(0, rows).Data, rows, columns)
			require.NoError(t, os.WriteFile(path, tensors.Encode(nil), 0o600))
			continue
		}
		file, err := os.ReadFile(path)
		require.NoError(t, err)
		tensors, err := weights.Decode(file)
		require.NoError(t, err)
		m, err := trees.Load(kind, tensors)
		require.NoError(t, err)
		read := func(name string, n int) []float32 {
			values, err := tensors.Floats(name, n)
			require.NoError(t, err)
			return values
		}
		base, values, err := New(m).Values(t.Context(), dataset.Matrix{Rows: rows, Cols: columns, Data: read("x", rows*columns)}, 1)
		require.NoError(t, err)
		require.InDelta(t, read("shap.base", 1)[0], base, 1e-6, kind)
		require.InDeltaSlice(t, read("shap.values", rows*columns), slices.Concat(values...), 1e-6, kind)
	}
}
