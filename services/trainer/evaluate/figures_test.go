package evaluate

import (
	"testing"

	"github.com/stretchr/testify/require"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

func TestFiguresShowAnEvaluation(t *testing.T) {
	t.Parallel()
	e := manyScores()
	e.Embedding = []*assayv1.EmbeddedRow{{X: 1, Class: -1}, {Y: 1, Class: 1}}
	says := map[string]string{"roc": "False-positive rate", "pr": "Recall", "confusion": "illicit", "f1-per-step": "in bins of 1,000", "tsne": "unlabelled"}
	require.Len(t, Figures(e), len(says))
	for _, figure := range Figures(e) {
		svg, err := figure.Render("svg")
		require.NoError(t, err)
		require.Contains(t, says, figure.Name)
		require.Contains(t, string(svg), says[figure.Name])
	}
	require.Empty(t, Figures(nil))
	require.Len(t, Figures(scoreIllicit([]int32{0}, []float32{0}, []int32{1})), 1)
}
