package harness

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Assay runs commands against one store.
type Assay struct {
	TB testing.TB
	// Data is given to each command as --data, unless it is empty.
	Data string
	// Flags come before each command's own arguments.
	Flags []string
	// Env is the commands' whole environment. The test's own is kept from them,
	// since every ASSAY_* variable sets a flag.
	Env []string
}

// New returns an Assay with a home of its own, whose data folder does not exist yet.
func New(tb testing.TB) *Assay {
	home := tb.TempDir()
	a := &Assay{TB: tb, Data: filepath.Join(home, "data"), Env: []string{"HOME=" + home, "USERPROFILE=" + home, "LOCALAPPDATA=" + home}}
	for _, name := range []string{"PATH", "TMPDIR", "TEMP", "SystemRoot"} {
		if value, ok := os.LookupEnv(name); ok {
			a.Env = append(a.Env, name+"="+value)
		}
	}
	return a
}

// In returns a copy that reports to a subtest.
func (a Assay) In(tb testing.TB) *Assay {
	a.TB = tb
	return &a
}

// With returns a copy that also sets these NAME=value variables.
func (a Assay) With(env ...string) *Assay {
	a.Env = slices.Concat(a.Env, env)
	return &a
}

// Result is how a command ended. Code is -1 if a signal killed it.
type Result struct {
	Stdout, Stderr string
	Code           int
}

// Run runs a command to its end.
func (a *Assay) Run(args ...string) Result {
	a.TB.Helper()
	return a.Start(args...).Wait()
}

// OK runs a command that must succeed.
func (a *Assay) OK(args ...string) Result {
	a.TB.Helper()
	return a.Run(args...).Expect(a.TB, 0)
}

// Expect checks the exit code, and that stderr has each text and no stack trace.
func (r Result) Expect(tb testing.TB, code int, texts ...string) Result {
	tb.Helper()
	said := taskLine.ReplaceAllString(r.Stderr, "")
	require.Equal(tb, code, r.Code, "the exit code, after:\n%s", said)
	require.NotContains(tb, said, "goroutine ")
	for _, text := range texts {
		require.Contains(tb, said, text)
	}
	return r
}

var taskLine = regexp.MustCompile(`(?m)^.*msg="task done".* task=\w+\.(\w+\.\d+) .*\n`)

// Tasks lists the tasks that -v logged as done, as STAGE.NUMBER. It leaves out
// planning, which every run does again.
func (r Result) Tasks() (tasks []string) {
	for _, match := range taskLine.FindAllStringSubmatch(r.Stderr, -1) {
		if !strings.HasPrefix(match[1], "plan.") {
			tasks = append(tasks, match[1])
		}
	}
	return tasks
}

// Lines runs a command with --json, and decodes each line that it prints.
func Lines[T any](a *Assay, args ...string) (values []T) {
	a.TB.Helper()
	for line := range strings.Lines(a.OK(append([]string{"--json"}, args...)...).Stdout) {
		var value T
		require.NoError(a.TB, json.Unmarshal([]byte(line), &value), line)
		values = append(values, value)
	}
	return values
}

// One is Lines for a command that prints one object.
func One[T any](a *Assay, args ...string) T {
	a.TB.Helper()
	values := Lines[T](a, args...)
	require.Len(a.TB, values, 1)
	return values[0]
}

// argsPerCommand keeps a command line within every Unix's limit.
const argsPerCommand = 3000

// Each is Lines for a command that prints an object for each of any number of names.
func Each[T any](a *Assay, command string, names []string, flags ...string) (values []T) {
	a.TB.Helper()
	for some := range slices.Chunk(names, argsPerCommand) {
		values = append(values, Lines[T](a, slices.Concat([]string{command}, flags, some)...)...)
	}
	require.Equal(a.TB, len(names), len(values), "answers of %s", command)
	return values
}
