// Package cli is the assay command. Each subcommand is a client of the
// gateway's API, and has a file that says how people read its answer.
package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/assay-btc/assay/internal/roles"
)

// The exit codes.
const (
	exitFailed = 1
	exitUsage  = 2
)

// app is what all subcommands share.
type app struct {
	out    *bufio.Writer
	stderr io.Writer

	data, profile      string
	server, token, ca  string
	json, csv, verbose bool
	// parsed is set once the arguments have been accepted.
	parsed  bool
	closers roles.Closers
	nodes   nodeFlags
}

// Run runs a command line and returns its exit code.
func Run(args []string, stdout, stderr io.Writer) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal kills
	a := &app{out: bufio.NewWriter(stdout), stderr: stderr}
	root := a.root(stdout)
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	err = errors.Join(err, a.out.Flush(), a.closers.Close())
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errReported):
		return exitFailed
	}
	a.complain(err)
	if !a.parsed || errors.As(err, new(usageError)) {
		fmt.Fprintf(stderr, "Run `%s --help` for usage.\n", cmd.CommandPath())
		return exitUsage
	}
	return exitFailed
}

func (a *app) root(stdout io.Writer) *cobra.Command {
	root := &cobra.Command{
		Use:   "assay",
		Short: "Open Bitcoin forensics",
		Long: "Assay scans Bitcoin's blocks into a graph, finds mixers and CoinJoins, and groups addresses into owners.\n\n" +
			"Every flag can also be set in the environment: --range-size is ASSAY_RANGE_SIZE.",
		Example:           "  assay demo\n  assay scan ~/.bitcoin\n  assay findings --kind mixer",
		SilenceErrors:     true,
		SilenceUsage:      true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error { return a.prepare(cmd) },
	}
	flags := root.PersistentFlags()
	flags.StringVar(&a.data, "data", "", "the data `folder` (default: assay, in your user data folder)")
	flags.StringVar(&a.server, "server", "", "call the server at `HOST:PORT` instead of opening the data folder")
	flags.StringVar(&a.token, "token", "", "the `token` for --server; ASSAY_TOKEN keeps it out of the process list")
	flags.StringVar(&a.ca, "tls-ca", "", "a PEM `file` of the authority that signs Assay's certificates")
	flags.BoolVar(&a.json, "json", false, "print JSON: one object, or one a line")
	flags.BoolVar(&a.csv, "csv", false, "print CSV")
	flags.BoolVarP(&a.verbose, "verbose", "v", false, "log each task")
	flags.StringVar(&a.profile, "cpu-profile", "", "write a CPU profile to this `file`")
	showVersion := root.Flags().Bool("version", false, "print the version, as the version command does")
	root.RunE = func(cmd *cobra.Command, _ []string) error {
		if *showVersion {
			return a.printVersion()
		}
		return cmd.Help()
	}
	root.SetOut(stdout)
	root.SetErr(a.stderr)
	root.SetFlagErrorFunc(func(_ *cobra.Command, err error) error { return plainFlagError(err) })
	section(root, "Build the graph", a.demo(), a.scan(), a.status(), a.simulate())
	section(root, "Investigate", a.findings(), a.block(), a.tx(), a.address(), a.entity(), a.trace(), a.path(), a.inspect(),
		a.labels(), a.cases(), a.report(), a.export())
	section(root, "Screen and monitor", a.screen(), a.watch(), a.alerts(), a.observe())
	section(root, "Models and studies", a.train(), a.predict(), a.explain(), a.models(), a.study(), a.elliptic())
	section(root, "Operate", a.serve(), a.newToken(), a.jobs(), a.shards(), a.backup(), a.restore(), a.worker(), a.probe())
	section(root, "About Assay", append(builtIn(root), a.version())...)
	a.addNodeFlags(root)
	for cmd := range tree(root) {
		explainArguments(cmd)
		a.addCompletion(cmd)
	}
	return root
}

func (a *app) prepare(cmd *cobra.Command) error {
	if cmd.Name() == cobra.ShellCompRequestCmd { // pressing Tab must neither fail nor write a profile
		return nil
	}
	err := a.readEnvironment(cmd.Flags())
	if a.json && a.csv {
		err = errors.Join(err, errors.New("choose one of --json and --csv"))
	}
	if err = errors.Join(err, checkRequired(cmd.Flags())); err != nil {
		return err
	}
	a.parsed = true
	return a.startProfile()
}
