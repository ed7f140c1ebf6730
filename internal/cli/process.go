package cli

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/assay-btc/assay/internal/cluster"
	"github.com/assay-btc/assay/internal/rpc"
	"github.com/assay-btc/assay/internal/telemetry"
	"github.com/assay-btc/assay/internal/version"
)

// process is the flags that `serve` and `worker` share.
type process struct {
	cluster.Config
	tokens, otlp string
}

func (p *process) addFlags(flags *pflag.FlagSet, listen string) {
	flags.StringVar(&p.Listen, "listen", listen, "the `HOST:PORT` for gRPC and HTTP; beyond loopback it needs TLS")
	flags.StringVar(&p.TLS.Cert, "tls-cert", "", "this process's certificate, as a PEM `file`")
	flags.StringVar(&p.TLS.Key, "tls-key", "", "its key, as a PEM `file`")
	flags.StringVar(&p.tokens, "tokens", "", "a `file` of lines NAME ROLE TOKEN; see assay token")
	flags.StringVar(&p.ClusterToken, "cluster-token", "", "the `token` that a cluster's processes share")
	flags.StringVar(&p.otlp, "otlp-endpoint", "", "send traces to this OTLP gRPC `URL`")
	flags.StringSliceVar(&p.ShardAddrs, "shard-addrs", nil, "each shard's `HOST:PORT`, in order")
	flags.StringVar(&p.NATS, "nats", "", "the NATS servers' `URLs`, separated by commas")
	flags.StringVar(&p.NATSToken, "nats-token", "", "a `token` for NATS")
	flags.StringVar(&p.NATSCreds, "nats-creds", "", "a credentials `file` for NATS")
	flags.IntVar(&p.Replicas, "replicas", 0, "copies of a new JetStream stream (default: 3 if NATS is clustered, else 1)")
	flags.StringVar(&p.Temporal, "temporal", "", "Temporal's `HOST:PORT`")
	flags.StringVar(&p.TemporalNamespace, "temporal-namespace", "default", "the Temporal `namespace`, which no other Assay may use")
	flags.StringVar(&p.TemporalAPIKey, "temporal-api-key", "", "an API `key` for Temporal")
	for name, files := range map[string]*rpc.TLSFiles{"nats": &p.NATSTLS, "temporal": &p.TemporalTLS} {
		flags.StringVar(&files.CA, name+"-ca", "", "a PEM `file` of the authority to trust for --"+name)
		flags.StringVar(&files.Cert, name+"-cert", "", "a client certificate `file` for --"+name)
		flags.StringVar(&files.Key, name+"-key", "", "the key `file` of --"+name+"-cert")
	}
	flags.BoolVar(&p.PlaintextBackends, "plaintext-backends", false, "reach NATS and Temporal without TLS beyond loopback, as within a service mesh")
}

// setUp gives the process its log, its tokens and its traces.
func (a *app) setUp(ctx context.Context, p *process, role string) error {
	level := slog.LevelInfo
	if a.verbose {
		level = slog.LevelDebug
	}
	p.Log = slog.New(slog.NewJSONHandler(a.stderr, &slog.HandlerOptions{Level: level})).With("role", role)
	p.Log.Info("starting", "version", version.String(), "commit", version.Commit())
	p.TLS.CA, p.ClusterToken, p.Tokens = a.ca, strings.TrimSpace(p.ClusterToken), rpc.Tokens{}
	if p.tokens != "" {
		if err := p.Tokens.Load(p.tokens); err != nil {
			return err
		}
	}
	if p.otlp == "" {
		return nil
	}
	stop, err := telemetry.Export(ctx, p.otlp, "assay-"+role)
	if err != nil {
		return err
	}
	a.closers.Then(func() {
		ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
		defer cancel()
		if err := stop(ctx); err != nil {
			p.Log.Warn("the last traces were not sent", "error", err)
		}
	})
	return nil
}

func (p *process) run(ctx context.Context, role string) error {
	if p.ClusterToken == "" {
		return usageError{errors.New("a cluster's processes need one --cluster-token (ASSAY_CLUSTER_TOKEN) of 20 characters or more")}
	}
	return cluster.Run(ctx, role, &p.Config)
}
