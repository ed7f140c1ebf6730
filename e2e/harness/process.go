package harness

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/stretchr/testify/require"
)

// patience is how long a command may run before it counts as hung, and is
// asked for its stack traces.
const patience = 8 * time.Minute

// Process is a running command. It is killed when its test ends.
type Process struct {
	assay  *Assay
	cmd    *exec.Cmd
	stdout strings.Builder

	mu      sync.Mutex
	changed sync.Cond
	stderr  strings.Builder
	holding bool // stderr is not being read
	ended   bool
}

// Start starts a command.
func (a *Assay) Start(args ...string) *Process {
	a.TB.Helper()
	return a.start("", args)
}

// StartHeld starts a command, and stops reading its stderr after the first
// line with a text, until Wait. A scan with -v and some hundred tasks to go then
// stalls on the full pipe, and still answers other commands.
func (a *Assay) StartHeld(text string, args ...string) *Process {
	a.TB.Helper()
	p := a.start(text, args)
	require.True(a.TB, p.Await(text, 1), "the command ended without saying %q:\n%s", text, p.Stderr())
	return p
}

func (a *Assay) start(holdAt string, args []string) *Process {
	a.TB.Helper()
	if args = slices.Concat(a.Flags, args); a.Data != "" {
		args = append([]string{"--data", a.Data}, args...)
	}
	path := Binary(a.TB)
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	p := &Process{assay: a, cmd: exec.CommandContext(ctx, path, args...)}
	p.changed.L = &p.mu
	p.cmd.Env, p.cmd.Stdout, p.cmd.WaitDelay = a.Env, &p.stdout, 5*time.Second
	p.cmd.Cancel = func() error { return p.cmd.Process.Signal(syscall.SIGQUIT) }
	stderr, err := p.cmd.StderrPipe()
	require.NoError(a.TB, err)
	require.NoError(a.TB, p.cmd.Start())
	go func() {
		defer cancel()
		p.read(stderr, holdAt)
		_ = p.cmd.Wait() // Wait gives the exit code
		p.change(func() { p.ended = true })
	}()
	a.TB.Cleanup(func() { p.Kill() })
	return p
}

func (p *Process) read(stderr io.Reader, holdAt string) {
	for lines := bufio.NewReader(stderr); ; {
		line, err := lines.ReadString('\n')
		p.change(func() {
			if p.stderr.WriteString(line); holdAt != "" && strings.Contains(line, holdAt) {
				p.holding, holdAt = true, ""
			}
		})
		if err != nil {
			return
		}
		p.until(func() bool { return !p.holding })
	}
}

func (p *Process) change(do func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	do()
	p.changed.Broadcast()
}

func (p *Process) until(holds func() bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for !holds() {
		p.changed.Wait()
	}
}

// Await waits until stderr has a text n times. It is false if the command ends first.
func (p *Process) Await(text string, n int) (seen bool) {
	p.until(func() bool {
		seen = strings.Count(p.stderr.String(), text) >= n
		return seen || p.ended
	})
	return seen
}

// Stderr is what has been read of it so far.
func (p *Process) Stderr() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.stderr.String()
}

// Signal sends a signal, which must find the command running.
func (p *Process) Signal(signal os.Signal) {
	p.assay.TB.Helper()
	require.NoError(p.assay.TB, p.cmd.Process.Signal(signal))
}

// Wait lets the command run to its end.
func (p *Process) Wait() Result {
	p.change(func() { p.holding = false })
	p.until(func() bool { return p.ended })
	return Result{p.stdout.String(), p.Stderr(), p.cmd.ProcessState.ExitCode()}
}

// Kill ends the command as kill -9 does, if it still runs.
func (p *Process) Kill() Result {
	_ = p.cmd.Process.Kill() // it may have ended
	return p.Wait()
}
