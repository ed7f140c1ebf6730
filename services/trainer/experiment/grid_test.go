package experiment

import (
	"testing"

	"github.com/stretchr/testify/require"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/nn/nets"
	"github.com/assay-btc/assay/services/trainer/pipeline"
)

func TestAGridOfLists(t *testing.T) {
	t.Parallel()
	all, err := points(map[string]string{"hidden": "[8,4], [2],16"})
	require.NoError(t, err)
	var widths [][]int
	for _, point := range append(all, map[string]string{"hidden": "6,3"}) {
		r, err := pipeline.NewRecipe(&assayv1.TrainRequest{Kind: "mlp"}, point)
		require.NoError(t, err)
		widths = append(widths, r.Learner.(*nets.Settings).Hidden)
	}
	require.Equal(t, [][]int{{8, 4}, {2}, {16}, {6, 3}}, widths)
}

func TestCheck(t *testing.T) {
	t.Parallel()
	require.NoError(t, Check(&assayv1.TrainRequest{Kind: "svm", Epochs: 3}))
	require.ErrorContains(t, Check(&assayv1.TrainRequest{Kind: "gbt", Grid: map[string]string{"leaves": ","}}), "no values")
	require.ErrorContains(t, Check(&assayv1.TrainRequest{Kind: "gbt", MaxRows: 1}), "from 20")
}
