package trainer

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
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

func TestAStudyWaitsForTheOneThatRuns(t *testing.T) {
	t.Parallel()
	task := &assayv1.StudyTask{Request: &assayv1.StudyRequest{Kind: "unknown"}}
	require.True(t, studyTurn.TryAcquire(1))
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	_, err := new(Server).Study(ctx, task)
	require.ErrorIs(t, err, context.DeadlineExceeded)

	studyTurn.Release(1)
	for range 2 { // one that fails gives its turn up too
		_, err = new(Server).Study(t.Context(), task)
		require.ErrorContains(t, err, "the kind of study")
	}
}
