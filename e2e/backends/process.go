// Package backends runs the servers that a cluster depends on, NATS and
// Temporal, as real processes on loopback that a test can kill and start again.
package backends

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// patience is how long a server may take to be ready.
const patience = 90 * time.Second

// Program finds a program on PATH. Without it the test is skipped, or fails if CI is set.
func Program(tb testing.TB, name string) string {
	tb.Helper()
	path, err := exec.LookPath(name)
	if err != nil && os.Getenv("CI") == "" {
		tb.Skipf("%s is not on PATH; .ci/programs installs it", name)
	}
	require.NoError(tb, err, "CI must run this test; .ci/programs installs what it needs")
	return path
}

// Server is a process that keeps its arguments, and so its ports and files,
// from one start to the next. It is killed when its test ends.
type Server struct {
	tb    testing.TB
	home  string
	env   []string
	argv  []string
	cmd   *exec.Cmd
	ended chan struct{}
}

// Run starts a server with a home of its own and no other environment.
func Run(tb testing.TB, argv ...string) *Server {
	tb.Helper()
	return RunIn(tb, tb.TempDir(), nil, argv...)
}

// RunIn starts a server in a folder, which is its home and takes its log, with NAME=value variables.
func RunIn(tb testing.TB, home string, env []string, argv ...string) *Server {
	tb.Helper()
	s := &Server{tb: tb, home: home, env: append([]string{"HOME=" + home}, env...), argv: argv}
	s.start()
	tb.Cleanup(func() {
		if s.Kill(); tb.Failed() {
			tb.Logf("%s %.40s last said:\n%s", filepath.Base(argv[0]), strings.Join(argv[1:], " "), s.tail())
		}
	})
	return s
}

func (s *Server) start() {
	s.tb.Helper()
	log, err := os.OpenFile(filepath.Join(s.home, "log"), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	require.NoError(s.tb, err)
	defer log.Close()
	cmd, ended := exec.Command(s.argv[0], s.argv[1:]...), make(chan struct{})
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = s.home, s.env, log, log
	require.NoError(s.tb, cmd.Start())
	s.cmd, s.ended = cmd, ended
	go func() {
		_ = cmd.Wait() // Stop gives the exit code
		close(ended)
	}()
}

// Revive starts a server again that has been killed or stopped.
func (s *Server) Revive() {
	s.tb.Helper()
	<-s.ended
	s.start()
}

// PID is that of the latest start.
func (s *Server) PID() int { return s.cmd.Process.Pid }

// Log is all that the server has printed, in all its starts.
func (s *Server) Log() string {
	log, err := os.ReadFile(filepath.Join(s.home, "log"))
	if err != nil {
		return err.Error()
	}
	return string(log)
}

// Kill ends the server as kill -9 does, if it still runs.
func (s *Server) Kill() {
	_ = s.cmd.Process.Kill() // it may have ended
	<-s.ended
}

// Stop ends the server as a kubelet does, with SIGTERM and after a grace period
// with SIGKILL. It returns the exit code, which is -1 for a death by signal.
func (s *Server) Stop(grace time.Duration) int {
	s.tb.Helper()
	s.Signal(syscall.SIGTERM)
	select {
	case <-s.ended:
	case <-time.After(grace):
		s.Kill()
	}
	return s.cmd.ProcessState.ExitCode()
}

// Signal sends a signal, which must find the server running.
func (s *Server) Signal(signal os.Signal) {
	s.tb.Helper()
	require.NoError(s.tb, s.cmd.Process.Signal(signal))
}

// Await waits until a check passes. The test fails as soon as the server ends.
func (s *Server) Await(check func() error) {
	s.tb.Helper()
	deadline := time.After(patience)
	for err := check(); err != nil; err = check() {
		select {
		case <-s.ended:
			s.tb.Fatalf("%s ended before it was ready: %v", s.argv[0], s.cmd.ProcessState)
		case <-deadline:
			s.tb.Fatalf("%s is not ready after %s: %v", s.argv[0], patience, err)
		case <-time.After(50 * time.Millisecond):
		}
	}
}

func (s *Server) tail() string {
	lines := strings.SplitAfter(s.Log(), "\n")
	return strings.Join(lines[max(0, len(lines)-6):], "")
}
