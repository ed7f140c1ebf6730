// Package listen hears which of some Bitcoin peers first announces each
// transaction. It dials only the peers that it is given, opens no port, ignores
// the addresses that they pass on, and asks them for nothing.
package listen

import (
	"context"
	"errors"
	"math/rand/v2"
	"net"
	"os"
	"sync"
	"time"

	"github.com/btcsuite/btcd/chaincfg/v2"
	"github.com/btcsuite/btcd/peer"
	"github.com/btcsuite/btcd/wire/v2"

	"github.com/assay-btc/assay/internal/relays"
)

const (
	dialTimeout         = 30 * time.Second
	firstWait, lastWait = time.Second, 5 * time.Minute
	// A connection that lasts for steady starts the waits afresh.
	steady = time.Minute
)

// Listener is one point of view on the network.
type Listener struct {
	Name   string
	Params *chaincfg.Params
	// Report is told, by a peer's place in the list, that it is connected (nil) or
	// why it is not. Calls may overlap.
	Report func(peer int, problem error)

	firsts
}

// Run keeps a connection to each HOST:PORT until ctx ends.
func (l *Listener) Run(ctx context.Context, peers []string) {
	var group sync.WaitGroup
	for n, address := range peers {
		group.Go(func() {
			for wait := firstWait; ; wait = min(2*wait, lastWait) {
				start := time.Now()
				err := l.hear(ctx, n, address)
				if ctx.Err() != nil {
					return
				}
				if l.Report(n, err); time.Since(start) > steady {
					wait = firstWait
				}
				select {
				case <-time.After(wait/2 + rand.N(wait/2)): //nolint:gosec // jitter
				case <-ctx.Done():
					return
				}
			}
		})
	}
	group.Wait()
}

// hear lasts for one connection, and says why it ended.
func (l *Listener) hear(ctx context.Context, n int, address string) error {
	conn, err := (&net.Dialer{Timeout: dialTimeout}).DialContext(ctx, "tcp", address)
	if err != nil {
		return withoutAddress(err)
	}
	defer conn.Close()
	remote, err := relays.ParsePeer(conn.RemoteAddr().String())
	if err != nil {
		return err
	}
	greeted, ready := make(chan struct{}), make(chan struct{})
	greet := sync.OnceFunc(func() { close(greeted) })
	p, err := peer.NewOutboundPeer(&peer.Config{
		UserAgentName: "assay", UserAgentVersion: "1", ChainParams: l.Params,
		Listeners: peer.MessageListeners{
			OnVerAck: func(*peer.Peer, *wire.MsgVerAck) { greet(); <-ready },
			OnInv:    func(_ *peer.Peer, inv *wire.MsgInv) { l.announced(l.Name, remote, inv.InvList) },
		},
	}, remote)
	if err != nil {
		return withoutAddress(err)
	}
	p.AssociateConnection(conn)
	defer context.AfterFunc(ctx, p.Disconnect)()
	select {
	case <-greeted:
	case <-p.Done():
		close(ready)
		return errors.New("it did not greet as a node of " + l.Params.Name + "; check --network")
	}
	l.connect(remote, 1)
	defer l.connect(remote, -1)
	close(ready)
	l.Report(n, nil)
	p.WaitForDisconnect()
	return errors.New("the connection ended")
}

func withoutAddress(err error) error {
	if call, ok := errors.AsType[*os.SyscallError](err); ok {
		return call.Err
	}
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return errors.New("its name does not resolve")
	}
	return errors.New("it does not answer")
}
