package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/assay-btc/assay/internal/datadir"
	"github.com/assay-btc/assay/internal/embedded"
	"github.com/assay-btc/assay/internal/rpc"
	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/parser/source/node"
)

func (a *app) dataDir() (string, error) {
	if a.data != "" {
		return a.data, nil
	}
	return datadir.Default()
}

// prepareFolder lets a command store users' data before the first scan.
func (a *app) prepareFolder() error {
	if a.server != "" {
		return nil
	}
	dir, err := a.dataDir()
	if err != nil {
		return err
	}
	return datadir.Prepare(dir)
}

func (a *app) logger() *slog.Logger {
	if a.verbose {
		return slog.New(slog.NewTextHandler(a.stderr, nil))
	}
	return slog.New(slog.DiscardHandler)
}

// serverTries rides out about ten seconds of a server's absence or rate limit.
const serverTries = 14

// connect returns a client of the gateway. It connects on its first call.
func (a *app) connect(mode embedded.Mode) (assayv1.GatewayServiceClient, error) {
	if a.server == "" {
		client, err := a.folder(mode)
		return assayv1.NewGatewayServiceClient(client), err
	}
	if _, _, err := net.SplitHostPort(a.server); err != nil || strings.Contains(a.server, "/") {
		return nil, usageError{errors.New("--server takes HOST:PORT, such as 127.0.0.1:7400")}
	}
	conn, err := rpc.Dial(a.server, strings.TrimSpace(a.token), rpc.TLSFiles{CA: a.ca}, serverTries)
	if err != nil {
		return nil, err
	}
	a.closers.Add(conn.Close)
	return assayv1.NewGatewayServiceClient(conn), nil
}

func (a *app) folder(mode embedded.Mode) (*embedded.Client, error) {
	dir, err := a.dataDir()
	if err != nil {
		return nil, err
	}
	client := &embedded.Client{Dir: dir, Mode: mode, Log: a.logger(), Sources: &a.nodes.access, Waiting: func() {
		fmt.Fprintf(a.stderr, "Waiting for another command to finish with %s.\n", words.Plain(dir))
	}}
	a.closers.Add(client.Close)
	return client, nil
}

// place turns a path into what the gateway takes: a server's names stay as they are.
func (a *app) place(path string) (string, error) {
	if a.server != "" || path == "" {
		return path, nil
	}
	return filepath.Abs(path)
}

// placeSource is place for a source. A node's URL loses its login, which stays in this process.
func (a *app) placeSource(source string) (string, error) {
	if !node.Is(source) {
		return a.place(source)
	}
	address, _, err := node.Address(source)
	if err != nil {
		return "", usageError{err}
	}
	return address, nil
}

// call is a running subcommand, with its client.
type call struct {
	assayv1.GatewayServiceClient
	ctx   context.Context
	args  []string
	flags *pflag.FlagSet
}

// calling makes the body of a subcommand that uses the gateway.
func (a *app) calling(mode embedded.Mode, run func(call) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		client, err := a.connect(mode)
		if err != nil {
			return err
		}
		return run(call{client, cmd.Context(), args, cmd.Flags()})
	}
}
