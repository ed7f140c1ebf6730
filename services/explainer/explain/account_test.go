package explain

import (
	"testing"

	"github.com/stretchr/testify/require"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

func TestAnAccountAtAHub(t *testing.T) {
	t.Parallel()
	why := &assayv1.Explanation{
		Id: "7", Model: "m@1", Prediction: 0.9, ClassExplained: "illicit",
		Features: &assayv1.FeatureAttribution{Base: 0.4, Values: []*assayv1.FeatureValue{
			{Name: "fee", Description: "fee in satoshis", FeatureValue: new(2500.0), Value: 0.4},
			{Name: "local_3", Description: "local_3", Value: 0.2},
			{Name: "has_lock_time", Description: "whether it sets a lock time", FeatureValue: new(0.0), Value: -0.1},
		}},
		Edges: &assayv1.EdgeAttribution{Base: 0.6, Reachable: 1200, Values: []*assayv1.EdgeValue{
			{From: "8", To: "7", WithMoney: true, Value: 0.2}, {From: "9", To: "8", Value: 0.1},
		}},
	}
	require.Equal(t, []string{
		"The score is raised most by the fee in satoshis, which is 2,500 (+0.400); by local_3, which is unknown (+0.200).",
		"The score is lowered most by whether it sets a lock time: no (-0.100).",
		"It lies near a hub, so only 2 of the 1,200 edges that reach it were weighed. Without those it would score 0.600.",
		"Among the edges, it is raised most by 8, which pays it (+0.200); by 9, which spends from 8 (+0.100).",
		"A bound.",
	}, account(why, []string{"A bound."})[1:6])
}

func TestNumbersShowOnlyDigitsThatMeanSomething(t *testing.T) {
	for value, want := range map[float64]string{0.79861: "0.7986", 16_777_215: "16,777,215", 3_048_032_256: "about 3,048,000,000", -99_999_000: "about -100,000,000"} {
		require.Equal(t, want, Number(&value))
	}
	require.Equal(t, []string{"+0.4000", "-0.00003", " 0.0000"}, []string{Adds(0.4), Adds(-0.000031), Adds(-1e-12)})
}
