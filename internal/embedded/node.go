// Package embedded runs all of Assay in one process, on one data folder:
//
//	audit.log    a line for each call
//	catalog/     JetStream's files
//	temporal/    Temporal's database
//	receivers    where alerts go, if the operator wrote it
//	shards/N/    shard N
//
// The workflows, queues and stages are a cluster's. Only calls to a shard skip
// the socket.
package embedded

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"google.golang.org/grpc"

	"github.com/assay-btc/assay/internal/catalog"
	"github.com/assay-btc/assay/internal/datadir"
	"github.com/assay-btc/assay/internal/embedded/natsd"
	"github.com/assay-btc/assay/internal/memory"
	relaystore "github.com/assay-btc/assay/internal/relays/store"
	"github.com/assay-btc/assay/internal/roles"
	"github.com/assay-btc/assay/internal/rpc"
	"github.com/assay-btc/assay/internal/shards"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/gateway"
	"github.com/assay-btc/assay/services/parser/source"
	"github.com/assay-btc/assay/services/shard/store"
)

// Mode says how much of Assay a command needs.
type Mode int

// The modes.
const (
	// Read answers queries, and starts no Temporal server.
	Read Mode = iota
	// Work also runs this command's jobs.
	Work
	// Host also runs other commands' jobs.
	Host
	// Serve also runs those that an earlier process left.
	Serve
)

const (
	ownerName      = "owner"
	defaultShards  = 4
	directoryCache = 96 << 20
)

// Node is Assay running on a data folder that this process owns. Other
// commands reach it through the folder's socket.
type Node struct {
	// Conn reaches the node's services.
	Conn *grpc.ClientConn

	dir      string
	js       jetstream.JetStream
	gateway  *gateway.Server
	backends roles.Backends
	audit    *rpc.Audit
	closers  roles.Closers
	fault    atomic.Pointer[error]

	mu      sync.Mutex
	options store.Options
	stores  map[int]*store.Store
}

// Start takes the folder, or returns datadir.ErrBusy.
func Start(ctx context.Context, dir string, mode Mode, log *slog.Logger, sources *source.Access) (_ *Node, err error) {
	owner, err := datadir.TryOwn(dir)
	if err != nil {
		return nil, err
	}
	if mode != Read {
		memory.Tune()
	}
	n := &Node{
		dir: dir, backends: roles.Backends{Log: log, Sources: sources}, stores: map[int]*store.Store{},
		options: store.Options{ReadOnly: mode == Read, Cache: store.NewCache(directoryCache), Disk: dir},
	}
	defer func() {
		if err != nil {
			err = errors.Join(datadir.ExplainReadOnly(dir, err), n.Close())
		}
	}()
	n.closers.Then(owner.Release)
	n.closers.Add(n.closeStores)
	n.backends.Shards = shards.Pool{Set: n.shard, Default: defaultShards, Max: assayv1.MaxShards, InUse: n.shardCount}
	audit := logFile(filepath.Join(dir, "audit.log"))
	if _, err := audit.Write(nil); err != nil {
		return nil, err
	}
	n.audit = rpc.NewAudit(audit)
	if err := n.openCatalog(ctx); err != nil {
		return nil, err
	}
	n.closers.Then(relaystore.Expire(ctx, n.backends.Catalog, log))
	if err := n.startDelivery(ctx, mode); err != nil {
		return nil, err
	}
	listener, guestToken, err := owner.Listen()
	if err != nil {
		return nil, err
	}
	ownToken, tokens := rand.Text(), rpc.Tokens{}
	serviceToken := rand.Text()
	err = errors.Join(
		tokens.Add(ownToken, rpc.Caller{Name: ownerName, Role: rpc.Operator, Local: true}),
		tokens.Add(guestToken, rpc.Caller{Name: "local", Role: rpc.Operator, Local: true}),
		tokens.Add(serviceToken, rpc.Caller{Name: "embedded", Role: rpc.Service}))
	if err != nil {
		return nil, err
	}
	server := rpc.NewServer(rpc.Config{Tokens: tokens, Log: log, Audit: n.audit, Private: true})
	assayv1.RegisterGatewayServiceServer(server, n.gateway)
	for _, service := range roles.Services {
		service.Register(&n.backends, server)
	}
	// A call of another command that is cut off opens the folder itself.
	n.closers.Then(func() { rpc.Stop(server, 2*time.Second) })
	if mode != Read {
		if err := n.startEngine(ctx, mode, server, serviceToken); err != nil {
			return nil, err
		}
	}
	if n.Conn, err = rpc.Loop(server, ownToken); err != nil {
		return nil, err
	}
	n.closers.Add(n.Conn.Close)
	go func() { _ = server.Serve(listener) }() // it ends when the node closes
	return n, nil
}

func (n *Node) openCatalog(ctx context.Context) error {
	dir := filepath.Join(n.dir, datadir.CatalogName)
	server, err := natsd.Start(dir)
	if errors.Is(err, natsd.ErrDamaged) {
		return fmt.Errorf("%w; move %s elsewhere, and then run `assay restore BACKUP` or scan again", err, dir)
	}
	if err != nil {
		return err
	}
	n.closers.Then(server.Close)
	conn, err := server.Connect()
	if err != nil {
		return err
	}
	n.closers.Then(conn.Close)
	n.watchDisk(server, conn)
	// A synced write waits behind whatever the shards are writing to the same disk.
	if n.js, err = jetstream.New(conn, jetstream.WithDefaultTimeout(2*time.Minute)); err != nil {
		return err
	}
	n.backends.Catalog, err = catalog.Open(ctx, n.js, 1)
	n.gateway = &gateway.Server{Catalog: n.backends.Catalog, Shards: n.backends.Shards, OnlyFor: ownerName}
	return err
}

// Close stops the node and gives up the folder. An unfinished job keeps its
// committed tasks.
func (n *Node) Close() error { return n.closers.Close() }
