package temporald

import (
	"context"
	"database/sql"
	"path/filepath"
	"testing"
	"time"

	"go.temporal.io/api/common/v1"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
)

// patience is far above what the tuned server needs, and below what an untuned one does.
const patience = 10 * time.Second

func TestWaitForAResultIsRenewedWithoutANotice(t *testing.T) {
	s := startServer(t, t.TempDir())
	_, err := s.Client().ExecuteWorkflow(t.Context(), client.StartWorkflowOptions{ID: "count", TaskQueue: queue}, count, 1)
	check(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	defer time.AfterFunc(patience, cancel).Stop()
	reply, err := s.Client().WorkflowService().GetWorkflowExecutionHistory(ctx, &workflowservice.GetWorkflowExecutionHistoryRequest{
		Namespace:              Namespace,
		Execution:              &common.WorkflowExecution{WorkflowId: "count"},
		WaitNewEvent:           true,
		HistoryEventFilterType: enums.HISTORY_EVENT_FILTER_TYPE_CLOSE_EVENT,
	})
	check(t, err)
	if len(reply.GetNextPageToken()) == 0 {
		t.Error("the client was not told to ask again")
	}
}

func TestFinishedTasksAreNotLeftForTheNextStart(t *testing.T) {
	dir := t.TempDir()
	wantCount(t, startServer(t, dir), 3)
	db, err := sql.Open("sqlite", filepath.Join(dir, databaseName)+"?_pragma=busy_timeout(5000)")
	check(t, err)
	defer db.Close()
	for deadline := time.Now().Add(patience); ; time.Sleep(checkpointInterval) {
		var left int
		check(t, db.QueryRow("SELECT (SELECT count(*) FROM transfer_tasks) + (SELECT count(*) FROM visibility_tasks)").Scan(&left))
		if left == 0 {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("%d tasks are still queued", left)
		}
	}
}
