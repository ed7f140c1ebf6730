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
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/assay-btc/assay/internal/datadir"
	"github.com/assay-btc/assay/internal/roles"
	"github.com/assay-btc/assay/internal/rpc"
	"github.com/assay-btc/assay/internal/words"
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

// usageError is a mistake in the command line.
type usageError struct{ error }

// errReported ends a command that has already said what went wrong.
var errReported = errors.New("reported")

// Run runs a command line and returns its exit code.
func Run(args []string, stdout, stderr io.Writer) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal kills
	a := &app{out: bufio.NewWriter(stdout), stderr: stderr}
	root := a.root()
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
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

func (a *app) root() *cobra.Command {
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
	root.AddCommand(a.demo(), a.simulate(), a.scan(), a.status(), a.block(), a.tx(), a.address(), a.findings(), a.inspect(), a.labels(),
		a.entity(), a.trace(), a.path(), a.cases(), a.screen(), a.report(), a.watch(), a.alerts(), a.observe(), a.export(),
		a.elliptic(), a.train(), a.predict(), a.explain(), a.study(), a.models(),
		a.jobs(), a.shards(), a.backup(), a.restore(), a.serve(), a.worker(), a.probe(), a.newToken())
	a.addNodeFlags(root)
	return root
}

const variableKey = "variable"

// fromEnvironment gives a flag another variable than the one that its name implies.
func fromEnvironment(cmd *cobra.Command, flag, variable string) {
	cobra.CheckErr(cmd.Flags().SetAnnotation(flag, variableKey, []string{variable}))
	cmd.Flags().Lookup(flag).Usage += " [" + variable + "]"
}

// prepare fills in from the environment the flags that were not given.
func (a *app) prepare(cmd *cobra.Command) (err error) {
	formatGiven := a.json || a.csv
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		name := "ASSAY_" + strings.ToUpper(strings.ReplaceAll(f.Name, "-", "_"))
		if own := f.Annotations[variableKey]; own != nil {
			name = own[0]
		}
		overruled := f.Changed || formatGiven && (f.Name == "json" || f.Name == "csv")
		if value := os.Getenv(name); value != "" && !overruled {
			if problem := cmd.Flags().Set(f.Name, value); problem != nil {
				err = errors.Join(err, fmt.Errorf("%s: %w", name, problem))
			}
		}
	})
	if a.json && a.csv {
		err = errors.Join(err, errors.New("choose one of --json and --csv"))
	}
	if err = errors.Join(err, cmd.ValidateRequiredFlags()); err != nil {
		return err
	}
	a.parsed = true
	return a.startProfile()
}

func (a *app) complain(err error) {
	_ = a.out.Flush() // results first; Run reports a failure to write them
	message := rpc.Message(err)
	if errors.Is(err, datadir.ErrEmpty) {
		message += "; run `assay scan SOURCE`, or try `assay demo`"
	}
	fmt.Fprintln(a.stderr, "assay:", words.PlainLines(withoutLogins(message)))
}

// asUsage makes a request that the gateway refused for its arguments a usage error.
func asUsage(err error) error {
	if status.Code(err) == codes.InvalidArgument {
		return usageError{rpc.Cause(err)}
	}
	return err
}
