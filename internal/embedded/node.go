// Package embedded runs all of Assay in one process, on one data folder:
//
//	catalog/     JetStream's files
//	temporal/    Temporal's database
//	shards/N/    shard N
//
// The workflows, queues and stages are a cluster's. Only calls to a shard skip
// the socket.
package embedded

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc"

	"github.com/assay-btc/assay/internal/catalog"
	"github.com/assay-btc/assay/internal/datadir"
	"github.com/assay-btc/assay/internal/embedded/natsd"
	"github.com/assay-btc/assay/internal/rpc"
	"github.com/assay-btc/assay/internal/shards"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/detector"
	"github.com/assay-btc/assay/services/gateway"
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
)

const (
	ownerName      = "owner"
	directoryCache = 96 << 20
)

// Node is Assay running on a data folder that this process owns. Other
// commands reach it through the folder's socket.
type Node struct {
	// Conn reaches the node's services.
	Conn *grpc.ClientConn

	dir     string
	log     *slog.Logger
	js      jetstream.JetStream
	gateway *gateway.Server
	closers []func() error // run in reverse
	fault   atomic.Pointer[error]

	mu      sync.Mutex
	options store.Options
	stores  map[int]*store.Store
}

// Start takes the folder, or returns datadir.ErrBusy.
func Start(ctx context.Context, dir string, mode Mode, log *slog.Logger) (_ *Node, err error) {
	owner, err := datadir.TryOwn(dir)
	if err != nil {
		return nil, err
	}
	n := &Node{
		dir: dir, log: log, stores: map[int]*store.Store{},
		options: store.Options{ReadOnly: mode == Read, Cache: store.NewCache(directoryCache), Disk: dir},
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, n.Close())
		}
	}()
	n.onClose(owner.Release)
	n.closers = append(n.closers, n.closeStores)
	if err := n.openCatalog(ctx); err != nil {
		return nil, err
	}
	listener, guestToken, err := owner.Listen()
	if err != nil {
		return nil, err
	}
	ownToken, tokens := rand.Text(), rpc.Tokens{}
	tokens.Add(ownToken, rpc.Caller{Name: ownerName})
	tokens.Add(guestToken, rpc.Caller{Name: "local"})
	n.Conn, err = dial(ownToken, func(ctx context.Context) (net.Conn, error) {
		conn, _, err := datadir.Dial(ctx, dir)
		return conn, err
	})
	if err != nil {
		return nil, err
	}
	n.closers = append(n.closers, n.Conn.Close)
	server := rpc.NewServer(tokens)
	assayv1.RegisterGatewayServiceServer(server, n.gateway)
	assayv1.RegisterDetectorServiceServer(server, detector.New(n.gateway.Catalog, n.shard))
	n.onClose(func() { stop(server) })
	if mode != Read {
		if err := n.startEngine(ctx); err != nil {
			return nil, err
		}
	}
	go func() { _ = server.Serve(listener) }() // it ends when the node closes
	return n, nil
}

func (n *Node) openCatalog(ctx context.Context) error {
	server, err := natsd.Start(filepath.Join(n.dir, "catalog"))
	if err != nil {
		return err
	}
	n.onClose(server.Close)
	conn, err := server.Connect()
	if err != nil {
		return err
	}
	n.onClose(conn.Close)
	n.watchDisk(server, conn)
	// A synced write waits behind whatever the shards are writing to the same disk.
	if n.js, err = jetstream.New(conn, jetstream.WithDefaultTimeout(2*time.Minute)); err != nil {
		return err
	}
	n.gateway = &gateway.Server{Shards: n.shard, OnlyFor: ownerName}
	n.gateway.Catalog, err = catalog.Open(ctx, n.js, 1)
	return err
}

// stop lets other commands' calls finish, within reason. One that is cut off
// opens the folder itself.
func stop(server *grpc.Server) {
	timer := time.AfterFunc(2*time.Second, server.Stop)
	defer timer.Stop()
	server.GracefulStop()
}

func (n *Node) shard(number int) shards.Shard {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.stores[number] == nil {
		n.stores[number] = store.New(filepath.Join(n.dir, "shards", strconv.Itoa(number)), n.options)
	}
	return n.stores[number]
}

// shardCount covers every shard that has a folder.
func (n *Node) shardCount() (count int) {
	entries, _ := os.ReadDir(filepath.Join(n.dir, "shards"))
	for _, entry := range entries {
		if number, err := strconv.Atoi(entry.Name()); err == nil && number < assayv1.MaxShards {
			count = max(count, number+1)
		}
	}
	return count
}

func (n *Node) closeStores() error {
	n.mu.Lock()
	defer n.mu.Unlock()
	var group errgroup.Group
	for _, s := range n.stores {
		group.Go(s.Close)
	}
	return group.Wait()
}

func (n *Node) onClose(closer func()) {
	n.closers = append(n.closers, func() error { closer(); return nil })
}

// Close stops the node and gives up the folder. An unfinished job keeps its
// committed tasks.
func (n *Node) Close() (err error) {
	for _, closer := range slices.Backward(n.closers) {
		err = errors.Join(err, closer())
	}
	n.closers = nil
	return err
}
