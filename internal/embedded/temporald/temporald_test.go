package temporald

import (
	"context"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.temporal.io/sdk/client"
	sdktemporal "go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"
)

const queue = "test"

func increment(_ context.Context, n int) (int, error) { return n + 1, nil }

// count reaches steps by running that many activities in a row.
func count(ctx workflow.Context, steps int) (int, error) {
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: time.Second,
		RetryPolicy:         &sdktemporal.RetryPolicy{InitialInterval: 10 * time.Millisecond},
	})
	n := 0
	for range steps {
		if err := workflow.ExecuteActivity(ctx, increment, n).Get(ctx, &n); err != nil {
			return 0, err
		}
	}
	return n, nil
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func startServer(t testing.TB, dir string) *Server {
	t.Helper()
	s, err := Start(t.Context(), dir, nil)
	check(t, err)
	t.Cleanup(func() { check(t, s.Close()) })
	return s
}

func startWorker(s *Server) (worker.Worker, error) {
	w := worker.New(s.Client(), queue, worker.Options{StickyScheduleToStartTimeout: time.Second})
	w.RegisterWorkflow(count)
	w.RegisterActivity(increment)
	return w, w.Start()
}

// runCount starts the workflow, or joins it if it is open, and waits for its result.
func runCount(ctx context.Context, s *Server, steps int) (int, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	run, err := s.Client().ExecuteWorkflow(ctx,
		client.StartWorkflowOptions{ID: "count", TaskQueue: queue, EnableEagerStart: true}, count, steps)
	if err != nil {
		return 0, err
	}
	var n int
	err = run.Get(ctx, &n)
	return n, err
}

func wantCount(t testing.TB, s *Server, steps int) {
	t.Helper()
	w, err := startWorker(s)
	check(t, err)
	defer w.Stop()
	if n, err := runCount(t.Context(), s, steps); n != steps || err != nil {
		t.Fatalf("count = %d, %v; want %d", n, err, steps)
	}
}

func TestOpenWorkflowSurvivesRestartAndMove(t *testing.T) {
	root := t.TempDir()
	dir := filepath.Join(root, "50% of #1 é?mode=ro")
	s := startServer(t, dir)
	run, err := s.Client().ExecuteWorkflow(t.Context(), client.StartWorkflowOptions{ID: "count", TaskQueue: queue}, count, 3)
	check(t, err)
	check(t, s.Close())

	moved := filepath.Join(root, "moved")
	check(t, os.CopyFS(moved, os.DirFS(dir)))
	s = startServer(t, moved)
	w, err := startWorker(s)
	check(t, err)
	defer w.Stop()
	var n int
	check(t, s.Client().GetWorkflow(t.Context(), "count", run.GetRunID()).Get(t.Context(), &n))
	if n != 3 {
		t.Errorf("count = %d, want 3", n)
	}
}

func TestDeletedFolderStartsAfresh(t *testing.T) {
	dir := t.TempDir()
	s := startServer(t, dir)
	wantCount(t, s, 1)
	check(t, s.Close())
	check(t, os.RemoveAll(dir))
	if _, err := startServer(t, dir).Client().DescribeWorkflowExecution(t.Context(), "count", ""); err == nil {
		t.Error("the deleted folder's workflow is still there")
	}
}

func TestDamagedDatabaseIsAnError(t *testing.T) {
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, databaseName), []byte(strings.Repeat("junk", 2048)), 0o600))
	if _, err := Start(t.Context(), dir, nil); err == nil || !strings.Contains(err.Error(), databaseName) {
		t.Errorf("got %v, want an error that names the database", err)
	}
}

func TestTakenPortsAreReplaced(t *testing.T) {
	var tried []ports
	s, err := start(t.Context(), t.TempDir(), nil, func() (ports, error) {
		p, err := freePorts()
		check(t, err)
		if victims := []string{p.frontend.String(), p.history.String(), p.matching.String()}; len(tried) < len(victims) {
			thief, err := net.Listen("tcp", victims[len(tried)])
			check(t, err)
			t.Cleanup(func() { thief.Close() })
		}
		tried = append(tried, p)
		return p, nil
	})
	check(t, err)
	defer s.Close()
	wantCount(t, s, 1)
	if len(tried) < 4 {
		t.Errorf("started at attempt %d, though three were blocked", len(tried))
	}
	if open, ok := listening(t); ok && len(open) != 3+3 {
		t.Errorf("listening on %v, want only the server's three ports and the three taken ones", open)
	}
}

// BenchmarkLifeCycle times each thing that a scan pays Temporal for.
func BenchmarkLifeCycle(b *testing.B) {
	const steps = 20
	for _, folder := range []string{"fresh", "used"} {
		b.Run(folder, func(b *testing.B) {
			dir := b.TempDir()
			s := startServer(b, dir)
			wantCount(b, s, steps)
			check(b, s.Close())
			spent := map[string]time.Duration{}
			for b.Loop() {
				if folder == "fresh" {
					dir = b.TempDir()
				}
				last := time.Now()
				lap := func(name string, per time.Duration, err error) {
					check(b, err)
					spent[name] += time.Since(last) / per
					last = time.Now()
				}
				s, err := Start(b.Context(), dir, nil)
				lap("start", 1, err)
				w, err := startWorker(s)
				check(b, err)
				_, err = runCount(b.Context(), s, 1)
				lap("first-workflow", 1, err)
				_, err = runCount(b.Context(), s, steps)
				lap("activity", steps, err)
				w.Stop()
				lap("worker-stop", 1, nil)
				lap("close", 1, s.Close())
			}
			for name, total := range spent {
				b.ReportMetric(total.Seconds()*1e3/float64(b.N), name+"-ms")
			}
		})
	}
}
