package trainer

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/graphs"
)

func TestAStudyRefusesWhatItWouldIgnore(t *testing.T) {
	t.Parallel()
	for kind := range studies {
		_, _, err := PlanStudy(&assayv1.StudyRequest{Kind: kind, File: "seeds.csv"})
		require.Equal(t, kind == "nonces", err == nil, kind)
		_, _, err = PlanStudy(&assayv1.StudyRequest{Kind: kind, Starts: []string{"an address"}})
		require.Equal(t, kind == "measures" || kind == "network", err == nil, kind)
	}
}

func TestAStudyWaitsForOtherWorkOnAWholeGraph(t *testing.T) {
	t.Parallel()
	task := &assayv1.StudyTask{Request: &assayv1.StudyRequest{Kind: "unknown"}}
	_, err := graphs.InTurn(t.Context(), func(within context.Context) (*assayv1.StudyName, error) {
		_, err := new(Server).Study(within, task)
		require.ErrorContains(t, err, "the kind of study", "work within has the turn")
		other, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		defer cancel()
		return new(Server).Study(other, task)
	})
	require.ErrorIs(t, err, context.DeadlineExceeded)
	for range 2 { // one that fails gives its turn up too
		_, err = new(Server).Study(t.Context(), task)
		require.ErrorContains(t, err, "the kind of study")
	}
}
