package embedded

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/assay-btc/assay/internal/alerts/deliver"
)

const (
	receiversName = "receivers"
	// deliveryGrace is how long a command stays on for receivers that have yet to take their alerts.
	deliveryGrace = 5 * time.Second
)

// startDelivery serves the receivers that the folder's file names. A command
// that runs no jobs does so only as it ends, and only if it added to the log.
func (n *Node) startDelivery(ctx context.Context, mode Mode) error {
	receivers, err := deliver.Load(filepath.Join(n.dir, receiversName))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	// A failed delivery is told even where the node's own log is off.
	service := &deliver.Service{Catalog: n.backends.Catalog, Receivers: receivers, Log: slog.New(slog.NewTextHandler(os.Stderr, nil))}
	if mode == Serve {
		service.Log = slog.New(slog.NewJSONHandler(os.Stderr, nil))
	}
	if mode != Read {
		stop := service.Start()
		n.closers.Then(func() { stop(deliveryGrace) })
		return nil
	}
	before, err := service.Last(ctx)
	n.closers.Add(func() error {
		after, err := service.Last(context.WithoutCancel(ctx))
		if err == nil && after != before {
			service.Start()(deliveryGrace)
		}
		return err
	})
	return err
}
