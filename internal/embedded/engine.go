package embedded

import (
	"context"
	"net"
	"path/filepath"
	"runtime"
	"time"

	"google.golang.org/grpc"

	"github.com/assay-btc/assay/internal/embedded/temporald"
	"github.com/assay-btc/assay/internal/queue"
	"github.com/assay-btc/assay/internal/roles"
	"github.com/assay-btc/assay/internal/rpc"
	"github.com/assay-btc/assay/services/gateway"
	"github.com/assay-btc/assay/services/gateway/web"
	"github.com/assay-btc/assay/workflows"
)

// taskDeadline matters little here: when this process dies, so does its queue.
const taskDeadline = 5 * time.Minute

// startEngine starts what runs jobs: Temporal, the queue and every role's workers.
func (n *Node) startEngine(ctx context.Context, mode Mode, server *grpc.Server, serviceToken string) error {
	if err := n.diskFault(nil); err != nil { // Temporal would say so in a page of its own words
		return err
	}
	b := &n.backends
	temporal, err := temporald.Start(ctx, filepath.Join(n.dir, "temporal"), b.Log)
	if err != nil {
		return err
	}
	n.closers.Add(temporal.Close)
	b.Temporal = temporal.Client()
	if n.gateway.Jobs = (&workflows.Jobs{Catalog: b.Catalog, Temporal: b.Temporal, Namespace: temporald.Namespace}); mode >= Host {
		n.gateway.OnlyFor = ""
	}
	if mode != Serve {
		if err := n.gateway.Jobs.Interrupt(ctx); err != nil {
			return err
		}
	}
	if b.Queue, err = queue.Open(ctx, n.js, 1, taskDeadline); err != nil {
		return err
	}
	n.gateway.Queue = b.Queue
	for _, role := range queue.Roles {
		n.closers.Then(b.StartPool(role, roles.Pace{Slots: runtime.GOMAXPROCS(0), Tries: 3, Backoff: 200 * time.Millisecond}))
	}
	own, err := rpc.Loop(server, serviceToken)
	if err != nil {
		return err
	}
	n.closers.Add(own.Close)
	for _, service := range roles.Services {
		stop, err := service.Start(b, own)
		if err != nil {
			return err
		}
		n.closers.Then(stop)
	}
	stop, err := b.StartOrchestrator()
	if err == nil {
		n.closers.Then(stop)
	}
	return err
}

// Publish serves the public API on a port too, until the node closes. The node
// must be in Serve mode.
func (n *Node) Publish(ctx context.Context, listener net.Listener, config rpc.Config, site web.Site, paths gateway.Paths) error {
	config.Audit = n.audit
	public := &gateway.Server{Catalog: n.backends.Catalog, Shards: n.backends.Shards, Jobs: n.gateway.Jobs, Queue: n.backends.Queue, Paths: paths}
	stop, err := n.backends.ServeGateway(ctx, public, config, site, listener)
	if err == nil {
		n.closers.Add(stop)
	}
	return err
}
