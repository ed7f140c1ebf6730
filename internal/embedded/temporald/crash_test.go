package temporald

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log/slog"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

const crashSteps = 20

// TestMain doubles as a command that runs one workflow and names each phase as it begins.
func TestMain(m *testing.M) {
	dir := os.Getenv("TEMPORALD_TEST_DIR")
	if dir == "" {
		os.Exit(m.Run())
	}
	must := func(err error) {
		if err != nil {
			panic(err)
		}
	}
	fmt.Println("start")
	s, err := Start(context.Background(), dir, slog.New(slog.DiscardHandler))
	must(err)
	w, err := startWorker(s)
	must(err)
	fmt.Println("run")
	n, err := runCount(context.Background(), s, crashSteps)
	must(err)
	fmt.Println("counted", n)
	w.Stop()
	must(s.Close())
}

func command(t *testing.T, dir string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), os.Args[0])
	cmd.Env = append(os.Environ(), "TEMPORALD_TEST_DIR="+dir)
	return cmd
}

func killDuring(t *testing.T, dir, phase string, delay time.Duration) {
	t.Helper()
	cmd := command(t, dir)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdout, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	for lines := bufio.NewScanner(stdout); lines.Scan() && lines.Text() != phase; {
	}
	time.Sleep(delay)
	_ = cmd.Process.Kill() // It may have finished.
	_, _ = io.Copy(io.Discard, stdout)
	_ = cmd.Wait()
	if stderr.Len() > 0 {
		t.Fatalf("the command printed: %s", &stderr)
	}
}

func TestResumesAfterKill(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct {
		phase  string
		within time.Duration
	}{
		{"start", 5 * time.Millisecond}, {"start", 20 * time.Millisecond}, {"start", 40 * time.Millisecond},
		{"start", 200 * time.Millisecond}, {"run", 20 * time.Millisecond}, {"run", 100 * time.Millisecond},
	} {
		dir := t.TempDir()
		for range 2 {
			killDuring(t, dir, c.phase, time.Duration(rng.Int64N(int64(c.within))))
		}
		began := time.Now()
		out, err := command(t, dir).CombinedOutput()
		if want := fmt.Sprintf("start\nrun\ncounted %d\n", crashSteps); err != nil || string(out) != want {
			t.Fatalf("killed within %v of %q, the next run gave %v and printed:\n%s", c.within, c.phase, err, out)
		}
		t.Logf("killed within %v of %q, the next run took %v", c.within, c.phase, time.Since(began))
	}
}
