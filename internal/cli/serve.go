package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/assay-btc/assay/internal/cluster"
	"github.com/assay-btc/assay/internal/embedded"
	"github.com/assay-btc/assay/internal/rpc"
	"github.com/assay-btc/assay/internal/words"
	"github.com/assay-btc/assay/services/gateway"
	"github.com/assay-btc/assay/services/gateway/web"
	"github.com/assay-btc/assay/services/parser/source/node"
)

const (
	defaultListen = "127.0.0.1:7400"
	defaultRate   = 1000
)

func (a *app) serve() *cobra.Command {
	p := new(process)
	cmd := &cobra.Command{
		Use: "serve", Short: "Serve the web app, and the API over gRPC and REST", Args: cobra.NoArgs,
		Long: "Serve the web app, and the API over gRPC and REST.\n\n" +
			"With --nats it is a cluster's gateway. Without, it runs everything on the data folder,\n" +
			"and unless --tokens is given it keeps an operator's token in the file named token there.",
		Example: "  assay serve --source mainnet=$HOME/.bitcoin",
		RunE: func(cmd *cobra.Command, _ []string) error {
			if p.RateLimit < 0 {
				return usageError{errors.New("--rate-limit must not be negative")}
			}
			if err := errors.Join(a.setUp(cmd.Context(), p, cluster.Gateway), absolute(&p.Paths), p.describeSite()); err != nil {
				return err
			}
			if p.NATS == "" && p.Temporal == "" && len(p.ShardAddrs) == 0 {
				stderr, ok := a.stderr.(*os.File)
				return a.serveFolder(cmd.Context(), p, ok && term.IsTerminal(int(stderr.Fd())))
			}
			if p.Audit = cmd.OutOrStdout(); len(p.Tokens) == 0 {
				return usageError{errors.New("a cluster's gateway needs --tokens with at least one token; `assay token` makes one")}
			}
			return p.run(cmd.Context(), cluster.Gateway)
		},
	}
	flags := cmd.Flags()
	p.addFlags(flags, defaultListen)
	flags.StringToStringVar(&p.Paths.Sources, "source", nil, "a `NAME=PATH` or NAME=URL that callers may scan, as the parsers see it")
	flags.StringVar(&p.Paths.Backups, "backups", "", "the `folder` that holds callers' backups, as the orchestrator sees it")
	flags.StringSliceVar(&p.Site.Hosts, "web-host", nil, "a `name` by which browsers reach the web app, besides loopback and those of --tls-cert")
	flags.IntVar(&p.RateLimit, "rate-limit", defaultRate, "requests a second for each token; 0 for no limit")
	return cmd
}

func absolute(paths *gateway.Paths) (err error) {
	for name, path := range paths.Sources {
		if node.Is(name) { // a URL whose password has a = in it
			return usageError{errors.New("--source takes NAME=PATH or NAME=URL")}
		}
		if node.Is(path) {
			paths.Sources[name], _, err = node.Address(path)
		} else {
			paths.Sources[name], err = filepath.Abs(path)
		}
		if err != nil {
			return err
		}
	}
	if paths.Backups != "" {
		paths.Backups, err = filepath.Abs(paths.Backups)
	}
	return err
}

func (p *process) describeSite() error {
	if p.Site.Secure = p.TLS.Cert != ""; !p.Site.Secure {
		return nil
	}
	names, err := p.TLS.Names()
	p.Site.Hosts = append(p.Site.Hosts, names...)
	return err
}

// serveFolder serves until ctx ends. To a person it gives a link that signs in, which has no place in a log.
func (a *app) serveFolder(ctx context.Context, p *process, toPerson bool) error {
	listener, err := p.TLS.Listen(p.Listen)
	if err != nil {
		return err
	}
	a.closers.Then(func() { listener.Close() })
	folder, err := a.folder(embedded.Serve)
	if err != nil {
		return err
	}
	owner, err := folder.Own(ctx)
	if err != nil {
		return err
	}
	file := filepath.Join(folder.Dir, "token")
	if p.tokens == "" {
		token, err := ownToken(p.Tokens, file)
		if err != nil {
			return err
		}
		if toPerson {
			p.Site.Invitation = web.Invite(token)
		}
		p.Log.Info("callers need the token in this file", "file", file)
	}
	if err := owner.Publish(ctx, listener, rpc.Config{Tokens: p.Tokens, Log: p.Log, RateLimit: p.RateLimit}, p.Site, p.Paths); err != nil {
		return err
	}
	p.Log.Info("ready", "address", listener.Addr().String())
	if p.Site.Invitation != nil {
		fmt.Fprintf(a.stderr, "\nThe web app is ready, until Ctrl-C. This link signs you in once:\n\n  %s\n\nAfter that, sign in with the token in %s.\n",
			p.Site.Link(listener.Addr().String()), words.Plain(file))
	}
	<-ctx.Done()
	return nil
}
