package embedded

import (
	"context"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/assay-btc/assay/internal/disk"
	"github.com/assay-btc/assay/internal/embedded/natsd"
	"github.com/assay-btc/assay/internal/shards"
)

const (
	watchEvery = 250 * time.Millisecond
	// Below lastBytes of free space, the catalog's and Temporal's writes may fail.
	lastBytes = 1 << 20
)

// watchDisk cuts the catalog off once the disk stops taking writes, so that the
// command fails at once. JetStream would leave requests unanswered, and Temporal
// would retry for ever. The shards stop long before, so this takes another
// program that fills the disk.
func (n *Node) watchDisk(server *natsd.Server, conn *nats.Conn) {
	if n.options.ReadOnly {
		return
	}
	ctx, stop := context.WithCancel(context.Background())
	n.closers.Then(stop)
	go func() {
		for tick := time.Tick(watchEvery); ; {
			select {
			case <-ctx.Done():
				return
			case <-tick:
			}
			if err := n.diskFault(server.WriteError()); err != nil {
				n.fault.Store(&err)
				conn.Close()
				return
			}
		}
	}()
}

func (n *Node) diskFault(write error) error {
	free, err := disk.Free(n.dir)
	if err == nil && free < lastBytes || disk.Full(write) {
		return fmt.Errorf("%w: no space left in %s; make room and run the same command, which goes on from here", shards.ErrNoSpace, n.dir)
	}
	if write != nil {
		return fmt.Errorf("cannot write to %s: %w", n.dir, write)
	}
	return nil
}

// explain replaces the error of a call by the disk fault behind it.
func (n *Node) explain(err error) error {
	if fault := n.fault.Load(); err != nil && fault != nil {
		return *fault
	}
	return err
}
