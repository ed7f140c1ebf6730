// Package cluster runs one role as a process of its own, against an external
// Temporal and NATS, and shards behind gRPC.
package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"runtime"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"go.temporal.io/sdk/client"
	"google.golang.org/grpc"

	"github.com/assay-btc/assay/internal/datadir"
	"github.com/assay-btc/assay/internal/memory"
	"github.com/assay-btc/assay/internal/port"
	"github.com/assay-btc/assay/internal/queue"
	relaystore "github.com/assay-btc/assay/internal/relays/store"
	"github.com/assay-btc/assay/internal/roles"
	"github.com/assay-btc/assay/internal/rpc"
	"github.com/assay-btc/assay/internal/telemetry"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/gateway"
	"github.com/assay-btc/assay/services/gateway/web"
	"github.com/assay-btc/assay/services/parser/source"
	"github.com/assay-btc/assay/services/shard"
	"github.com/assay-btc/assay/services/shard/store"
	"github.com/assay-btc/assay/workflows"
)

// Gateway is the role of `assay serve`.
const Gateway = "gateway"

// Workers lists the roles of `assay worker`.
var Workers = []string{"parser", "grapher", "shard", "detector", "trainer", "explainer", "orchestrator"}

// Config is a process's flags. A role uses only some.
type Config struct {
	Listen       string
	TLS          rpc.TLSFiles
	ClusterToken string
	Tokens       rpc.Tokens
	Log          *slog.Logger

	NATS, NATSToken, NATSCreds                  string
	Temporal, TemporalNamespace, TemporalAPIKey string
	NATSTLS, TemporalTLS                        rpc.TLSFiles
	PlaintextBackends                           bool
	Replicas                                    int
	ShardAddrs                                  []string

	// Slots and Tries are a parser's or a grapher's. TaskDeadline is how long
	// one may stay silent; 0 leaves it as the queue has it.
	Slots, Tries int
	TaskDeadline time.Duration

	// Sources is a parser's.
	Sources *source.Access

	// Shard and Data are a shard's.
	Shard int
	Data  string

	// Receivers is a detector's file of them.
	Receivers string

	// These are the gateway's.
	Paths     gateway.Paths
	Site      web.Site
	RateLimit int
	Audit     io.Writer
}

const directoryCache = 128 << 20

type process struct {
	*Config
	role     string
	backends roles.Backends
	closers  roles.Closers
}

// Run runs a role until ctx ends, and then hands back what it was doing.
func Run(ctx context.Context, role string, c *Config) (err error) {
	if err := c.Tokens.Add(c.ClusterToken, rpc.Caller{Name: "cluster", Role: rpc.Service}); err != nil {
		return fmt.Errorf("--cluster-token: %w", err)
	}
	listener, err := c.TLS.Listen(c.Listen)
	if err != nil {
		return err
	}
	defer listener.Close()
	p := &process{Config: c, role: role, backends: roles.Backends{Log: c.Log, Sources: c.Sources}}
	if err = p.start(ctx, listener); err == nil {
		c.Log.Info("ready")
		<-ctx.Done()
	}
	if ctx.Err() != nil {
		err = nil
		c.Log.Info("stopping")
	}
	return errors.Join(err, p.closers.Close())
}

func (p *process) start(ctx context.Context, listener net.Listener) error {
	config := rpc.Config{Tokens: p.Tokens, Log: p.Log, RateLimit: p.RateLimit}
	if p.role == "shard" {
		return p.startShard(config, listener)
	}
	if err := p.connectShards(); err != nil {
		return err
	}
	if err := p.connectNATS(ctx); err != nil {
		return err
	}
	b := &p.backends
	served := &port.Port{GRPC: rpc.NewServer(config), Ready: p.ready}
	if role := queue.Role(p.role); role == queue.Parser || role == queue.Grapher {
		p.serve(served, listener)
		p.closers.Then(b.StartPool(role, roles.Pace{Slots: cmp.Or(p.Slots, runtime.GOMAXPROCS(0)), Tries: p.Tries, Backoff: 500 * time.Millisecond}))
		return nil
	}
	if err := p.connectTemporal(ctx); err != nil {
		return err
	}
	if p.role == Gateway {
		config.Audit = rpc.NewAudit(p.Audit)
		p.Site.Secret = p.ClusterToken // so that any gateway knows a session
		p.closers.Then(relaystore.Expire(ctx, b.Catalog, b.Log))
		jobs := &workflows.Jobs{Catalog: b.Catalog, Temporal: b.Temporal, Namespace: cmp.Or(p.TemporalNamespace, client.DefaultNamespace)}
		g := &gateway.Server{Catalog: b.Catalog, Shards: b.Shards, Paths: p.Paths, Jobs: jobs, Queue: b.Queue}
		stop, err := b.ServeGateway(ctx, g, config, p.Site, listener)
		if err == nil {
			p.closers.Add(stop)
		}
		return err
	}
	start := b.StartOrchestrator
	if p.role == "detector" {
		if err := p.startDelivery(); err != nil {
			return err
		}
	}
	if service, ok := roles.Services[p.role]; ok {
		service.Register(b, served.GRPC)
		start = func() (func(), error) {
			conn, err := rpc.Loop(served.GRPC, p.ClusterToken)
			if err != nil {
				return nil, err
			}
			p.closers.Add(conn.Close)
			return service.Start(b, conn)
		}
	}
	p.serve(served, listener)
	return p.patiently(ctx, "start the Temporal worker", func() error {
		stop, err := start()
		if err == nil {
			p.closers.Then(stop)
		}
		return err
	})
}

func (p *process) serve(served *port.Port, listener net.Listener) {
	served.Tokens, served.Log = p.Tokens, p.Log
	served.AddHealth()
	p.closers.Add(served.Serve(listener))
}

func (p *process) ready(ctx context.Context) error {
	_, err := p.backends.Catalog.State(ctx)
	if err == nil && p.backends.Temporal != nil {
		_, err = p.backends.Temporal.CheckHealth(ctx, &client.CheckHealthRequest{})
	}
	return err
}

func (p *process) startShard(config rpc.Config, listener net.Listener) error {
	release, err := datadir.OwnShard(p.Data, p.Shard)
	if err != nil {
		return err
	}
	p.closers.Add(release)
	memory.Tune()
	s := store.New(store.Dir(p.Data, p.Shard), store.Options{Cache: store.NewCache(directoryCache)})
	p.closers.Add(s.Close)
	config.Guard = shard.Guard(p.Shard)
	served := &port.Port{
		GRPC: rpc.NewServer(config, grpc.ForceServerCodecV2(shard.Codec)),
		// A shard that is damaged or full is still ready: a replay has to reach it.
		Ready: func(ctx context.Context) error { _, err := s.Inspect(ctx); return err },
		Metrics: []prometheus.Collector{telemetry.Gauges(func(ctx context.Context, report telemetry.Report) {
			if info, err := s.Inspect(ctx); err == nil {
				report("assay_shard_free_bytes", "Disk space that the shard may still take.", float64(max(info.Free, 0)))
				report("assay_shard_used_bytes", "Disk space that the shard takes.", float64(info.Used))
			}
		})},
	}
	assayv1.RegisterShardServiceServer(served.GRPC, &shard.Server{Store: s})
	p.serve(served, listener)
	return nil
}
