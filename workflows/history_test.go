package workflows

import (
	"log/slog"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"
)

// A job that an earlier release began must go on under this one. So keep the old
// files, guard a change of a workflow's steps with workflow.GetVersion, and add
// histories of the new steps:
//
//	go test ./e2e/cluster -record 2
func TestSavedHistoriesReplay(t *testing.T) {
	replayer := worker.NewWorkflowReplayer()
	for _, run := range All {
		replayer.RegisterWorkflow(run)
	}
	names, err := filepath.Glob("testdata/*.json")
	require.NoError(t, err)
	kinds := map[string]bool{}
	for _, name := range names {
		file, err := os.Open(name)
		require.NoError(t, err)
		history, err := client.HistoryFromJSON(file, client.HistoryJSONOptions{})
		require.NoError(t, file.Close())
		require.NoError(t, err)
		require.NoError(t, replayer.ReplayWorkflowHistory(slog.New(slog.DiscardHandler), history), name)
		kinds[history.GetEvents()[0].GetWorkflowExecutionStartedEventAttributes().GetWorkflowType().GetName()] = true
	}
	require.Len(t, kinds, len(All), "a history of each workflow")
}
