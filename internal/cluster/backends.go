package cluster

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"go.temporal.io/sdk/client"
	temporallog "go.temporal.io/sdk/log"
	"go.temporal.io/sdk/worker"
	"google.golang.org/grpc"

	"github.com/assay-btc/assay/internal/catalog"
	"github.com/assay-btc/assay/internal/queue"
	"github.com/assay-btc/assay/internal/rpc"
	"github.com/assay-btc/assay/internal/shards"
	"github.com/assay-btc/assay/services/shard"
)

const (
	// startPatience is how long a process waits for a backend that is starting too.
	startPatience = 2 * time.Minute
	shardTries    = 3
)

// patiently repeats a step of starting up until it works, or patience runs out.
func (p *process) patiently(ctx context.Context, what string, step func() error) error {
	for end := time.Now().Add(startPatience); ; {
		err := step()
		if err == nil {
			return nil
		}
		if time.Now().After(end) || errors.Is(err, nats.ErrAuthorization) {
			return fmt.Errorf("%s: %w", what, err)
		}
		p.Log.Warn("waiting to "+what, "error", err)
		select {
		case <-time.After(250 * time.Millisecond):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// backendTLS is nil if a backend at these addresses is to be reached without TLS.
func (c *Config) backendTLS(files rpc.TLSFiles, addresses ...string) (*tls.Config, error) {
	remote := slices.ContainsFunc(addresses, func(address string) bool { return !rpc.Loopback(address) })
	if files == (rpc.TLSFiles{}) && (!remote || c.PlaintextBackends) {
		return nil, nil
	}
	return files.Client()
}

func (p *process) connectNATS(ctx context.Context) error {
	if p.NATS == "" {
		return errors.New("name the NATS servers with --nats")
	}
	var hosts []string
	for server := range strings.SplitSeq(p.NATS, ",") {
		if server = strings.TrimSpace(server); !strings.Contains(server, "://") {
			server = "nats://" + server
		}
		u, err := url.Parse(server)
		if err != nil {
			return errors.New("--nats takes URLs such as nats://HOST:4222, separated by commas") // the error would show a password
		}
		hosts = append(hosts, net.JoinHostPort(u.Hostname(), "0"))
	}
	secure, err := p.backendTLS(p.NATSTLS, hosts...)
	if err != nil {
		return err
	}
	options := []nats.Option{
		nats.Name("assay-" + p.role), nats.MaxReconnects(-1), nats.ReconnectWait(250 * time.Millisecond), nats.PingInterval(5 * time.Second),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { p.Log.Warn("NATS", "error", err) }),
	}
	if secure != nil {
		options = append(options, nats.Secure(secure))
	}
	if p.NATSToken != "" {
		options = append(options, nats.Token(p.NATSToken))
	}
	if p.NATSCreds != "" {
		options = append(options, nats.UserCredentials(p.NATSCreds))
	}
	var conn *nats.Conn
	if err := p.patiently(ctx, "connect to NATS", func() (err error) { conn, err = nats.Connect(p.NATS, options...); return err }); err != nil {
		return err
	}
	p.closers.Then(conn.Close)
	js, err := jetstream.New(conn)
	if err != nil {
		return err
	}
	replicas := p.Replicas
	if replicas == 0 {
		if replicas = 1; conn.ConnectedClusterName() != "" {
			replicas = 3
		}
	}
	var wait time.Duration
	return p.patiently(ctx, "open JetStream", func() (err error) {
		// A stream that another process is creating leaves a request unanswered.
		wait += time.Second
		ctx, cancel := context.WithTimeout(ctx, wait)
		defer cancel()
		if p.backends.Catalog, err = catalog.Open(ctx, js, replicas); err == nil {
			p.backends.Queue, err = queue.Open(ctx, js, replicas, p.TaskDeadline)
		}
		return err
	})
}

func (p *process) connectTemporal(ctx context.Context) error {
	if p.Temporal == "" {
		return errors.New("name the Temporal server with --temporal")
	}
	worker.SetBinaryChecksum("assay") // otherwise the first worker hashes the whole executable
	options := client.Options{HostPort: p.Temporal, Namespace: p.TemporalNamespace, Logger: temporallog.NewStructuredLogger(p.Log)}
	secure, err := p.backendTLS(p.TemporalTLS, p.Temporal)
	if err != nil {
		return err
	}
	options.ConnectionOptions.TLS, options.ConnectionOptions.TLSDisabled = secure, secure == nil
	if p.TemporalAPIKey != "" {
		options.Credentials = client.NewAPIKeyStaticCredentials(p.TemporalAPIKey)
	}
	if err := p.patiently(ctx, "connect to Temporal", func() (err error) { p.backends.Temporal, err = client.DialContext(ctx, options); return err }); err != nil {
		return err
	}
	p.closers.Then(p.backends.Temporal.Close)
	return nil
}

func (p *process) connectShards() error {
	if len(p.ShardAddrs) == 0 {
		return errors.New("name the shards, in order, with --shard-addrs")
	}
	clients := make([]shards.Shard, len(p.ShardAddrs))
	for n, address := range p.ShardAddrs {
		conn, err := rpc.Dial(strings.TrimSpace(address), p.ClusterToken, rpc.TLSFiles{CA: p.TLS.CA}, shardTries)
		if err != nil {
			return err
		}
		p.closers.Add(conn.Close)
		clients[n] = shard.NewClient(conn, n)
	}
	count := len(clients)
	p.backends.Shards = shards.Pool{Default: count, Max: count, InUse: func() int { return count }, Set: func(n int) shards.Shard {
		if n < count {
			return clients[n]
		}
		return shard.NewClient(absent{}, n)
	}}
	return nil
}

// absent stands for a shard of the graph that has no address.
type absent struct{}

var errAbsent = errors.New("--shard-addrs gives it no address")

func (absent) Invoke(context.Context, string, any, any, ...grpc.CallOption) error { return errAbsent }

func (absent) NewStream(context.Context, *grpc.StreamDesc, string, ...grpc.CallOption) (grpc.ClientStream, error) {
	return nil, errAbsent
}
