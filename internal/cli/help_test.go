package cli

import (
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func newRoot() *cobra.Command { return new(app).root(io.Discard) }

// run gives a command line a data folder that does not exist yet.
func run(t *testing.T, args ...string) (code int, stdout, stderr string) {
	var out, errs strings.Builder
	if args[0] != cobra.ShellCompRequestCmd && !slices.Contains(args, "--data") {
		args = append([]string{"--data", t.TempDir() + "/data"}, args...)
	}
	return Run(args, &out, &errs), out.String(), errs.String()
}

var (
	exampleCall = regexp.MustCompile(`(?m)(?:^  |\| |&& )assay ([^|&>\n]*)`)
	shellWord   = regexp.MustCompile(`'[^']*'|\S+`)
)

func TestEveryCommandHasAnExampleThatParses(t *testing.T) {
	t.Parallel()
	for cmd := range tree(newRoot()) {
		t.Run(cmd.CommandPath(), func(t *testing.T) {
			assert.NotEmpty(t, cmd.Short)
			showsItself := false
			for _, call := range exampleCall.FindAllStringSubmatch(cmd.Example, -1) {
				called := parseExample(t, call[1])
				showsItself = showsItself || strings.HasPrefix(called.CommandPath(), cmd.CommandPath())
			}
			assert.True(t, showsItself, "no example runs this command")
		})
	}
}

func parseExample(t *testing.T, line string) *cobra.Command {
	cmd, rest, err := newRoot().Find(shellWord.FindAllString(line, -1))
	require.NoError(t, err, line)
	require.NoError(t, cmd.ParseFlags(rest), line)
	args := cmd.Flags().Args()
	require.NoError(t, cmd.ValidateArgs(args), line)
	require.NoError(t, checkRequired(cmd.Flags()), line)
	if len(cmd.ValidArgs) > 0 && len(args) > 0 {
		assert.Contains(t, cmd.ValidArgs, args[0], line)
	}
	cmd.Flags().Visit(func(f *pflag.Flag) {
		if known := f.Annotations[valuesKey]; known != nil {
			assert.Subset(t, known, strings.Split(strings.Trim(f.Value.String(), "[]"), ","), line)
		}
	})
	return cmd
}

func TestTheRootsHelpHasEveryCommandUnderAHeading(t *testing.T) {
	t.Parallel()
	code, help, _ := run(t, "--help")
	assert.Zero(t, code)
	assert.Regexp(t, `Investigate:\n  findings `, help)
	assert.NotContains(t, help, "Additional Commands")
	assert.Equal(t, 1, strings.Count(help, "\n  help "))
}

func TestTheVersionIsTheSameByFlagAndByCommand(t *testing.T) {
	t.Parallel()
	for format, want := range map[string]string{
		"--verbose": `^assay \S+ \(.*go1.*, \w+/\w+\)\n$`,
		"--csv":     `^version,commit,go,platform\n.+\n$`,
		"--json":    `^\{"version":".+","commit":".*","go":"go1.+","platform":".+","formats":\{.*"graph":\d+.*\}\}\n$`,
	} {
		_, byCommand, _ := run(t, "version", format)
		_, byFlag, _ := run(t, "--version", format)
		assert.Regexp(t, want, byCommand)
		assert.Equal(t, byCommand, byFlag)
	}
}
