package train

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/services/trainer/elliptic"
)

// writeMadeUpRows writes the 60 rows, in Elliptic's form, that the stored models learned from.
func writeMadeUpRows(t *testing.T, dir string) {
	features, classes, edges := "", "txId,class\n", "txId1,txId2\n"
	for id := 1; id <= 60; id++ {
		class := 1 + min(id%3, 1)
		features += fmt.Sprint(id, ",", 1+id/31)
		for column := 1; column < elliptic.Width; column++ {
			features += fmt.Sprint(",", float64((id*id+7*id*column)%23+class*(column%4))/8)
		}
		features, classes = features+"\n", classes+fmt.Sprintf("%d,%d\n", id, class)
		if id%5 != 0 {
			edges += fmt.Sprintf("%d,%d\n", id, id+1)
		}
	}
	for name, text := range map[string]string{elliptic.FeaturesFile: features, elliptic.ClassesFile: classes, elliptic.EdgesFile: edges} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
}

// The backup holds a small model of each kind as format 1 stored it. Never make it again.
func TestFormat1StillOpens(t *testing.T) {
	t.Parallel()
	a, dir := harness.New(t), t.TempDir()
	writeMadeUpRows(t, dir)
	backup, err := filepath.Abs("testdata/format1")
	require.NoError(t, err)
	a.OK("restore", backup)
	file, err := os.ReadFile(backup + "-scores.json")
	require.NoError(t, err)
	var want map[string][]float64
	require.NoError(t, json.Unmarshal(file, &want))
	models := harness.Lines[harness.Model](a, "models", "list")
	require.Len(t, models, 10)
	for _, m := range models {
		var got []float64
		for _, p := range harness.Lines[harness.Prediction](a, "predict", "--model", m.Name, "--elliptic", dir, "1", "2", "3", "33", "47", "60") {
			got = append(got, p.Score)
		}
		require.InDeltaSlice(t, want[m.Name], got, 1e-4, m.Name)
		require.Equal(t, 30, m.Data.TestRows)
	}
	require.Equal(t, 30, harness.One[harness.Comparison](a, "models", "compare", "gbt", "gcn").Rows)
}
