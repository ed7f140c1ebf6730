//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/assay-btc/assay/internal/block"
	"github.com/assay-btc/assay/internal/catalog"
	"github.com/assay-btc/assay/internal/disk"
	"github.com/assay-btc/assay/internal/simulate"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

const (
	followedBlocks   = 1000
	watchedAddresses = 10_000
	// immature is the simulator's first blocks, which are empty.
	immature = 101
)

// benchFollow adds blocks to a folder that a server follows, one at a time.
func benchFollow(l *lab) error {
	for _, txs := range l.sizes {
		txs += followedBlocks * simulate.DenseBlock
		c, err := l.simulated(simulate.Options{Transactions: txs, Dense: true})
		if err != nil {
			return err
		}
		dir, data := filepath.Join(l.own, "growing"), filepath.Join(l.own, "followed")
		g, err := startGrowing(c, dir, followedBlocks)
		if err != nil {
			return err
		}
		if _, err := l.assay("--data", data, "scan", dir); err != nil {
			return err
		}
		if _, err := l.assay("--data", data, "labels", "import", filepath.Join(c.path, "labels.csv")); err != nil {
			return err
		}
		// Look-ups take turns with those in a copy that stays as it is, so both meet the same machine.
		if err := os.CopyFS(data+"-copy", os.DirFS(data)); err != nil {
			return err
		}
		syscall.Sync()
		before, err := l.serveOn(c, data+"-copy")
		if err != nil {
			return err
		}
		s, err := l.serveOn(c, data)
		if err == nil {
			err = errors.Join(l.timeFollowing(s, before, g), s.stop())
		}
		if err := errors.Join(err, before.stop(), g.reader.Close(), os.RemoveAll(dir), os.RemoveAll(data), os.RemoveAll(before.data)); err != nil {
			return err
		}
	}
	return nil
}

func (l *lab) timeFollowing(s, unchanged *served, g *growing) error {
	ctx := context.Background()
	if err := s.watchMuch(ctx); err != nil {
		return err
	}
	m, err := l.assay("--data", s.data, "--json", "scan", g.dir, "--follow", "--detach")
	var job struct{ ID string }
	if err = errors.Join(err, m.decode(&job)); err != nil {
		return err
	}
	start, err := s.GetStatus(ctx, &assayv1.GetStatusRequest{})
	if err == nil {
		err = s.caughtUp(ctx, job.ID, start.GetHeight())
	}
	if err != nil {
		return err
	}
	fmt.Printf("\nfollowing %d blocks on top of %d transactions\n", min(l.blocks, len(g.rest)), start.GetTransactions())
	var b block.Block
	var ready, rested []time.Duration
	for i, at := range g.rest[:min(l.blocks, len(g.rest))] {
		if err := errors.Join(g.reader.Block(at, &b), g.add(&b)); err != nil {
			return err
		}
		added := time.Now()
		if err := s.caughtUp(ctx, job.ID, at.Height); err != nil {
			return err
		}
		if _, err := s.GetTransaction(ctx, &assayv1.GetTransactionRequest{Txid: b.Txs[len(b.Txs)-1].ID.String()}); err != nil {
			return err
		}
		ready = append(ready, time.Since(added))
		// Real blocks are minutes apart, so a compaction ends before the next.
		status, err := s.idle(ctx)
		if rested = append(rested, time.Since(added)-ready[i]); err != nil {
			return err
		}
		if (i+1)%(followedBlocks/4) == 0 || i+1 == l.blocks {
			before, after, err := compareLookUps(ctx, unchanged, s)
			if err != nil {
				return err
			}
			fmt.Printf("  after %4d blocks, %2d layers, %d MiB: tx %.2f, address %.2f, entity %.2f times as slow (%.2f, %.2f, %.2f ms)\n", i+1, status.GetLayers(), disk.Used(s.data)>>20,
				ratio(after[0], before[0]), ratio(after[1], before[1]), ratio(after[2], before[2]), after[0].Seconds()*1e3, after[1].Seconds()*1e3, after[2].Seconds()*1e3)
		}
	}
	alerts := 0
	for page := (&assayv1.ListAlertsResponse{More: true}); page.GetMore(); alerts += len(page.GetAlerts()) {
		if page, err = s.ListAlerts(ctx, &assayv1.ListAlertsRequest{After: page.GetNextAfter()}); err != nil {
			return err
		}
	}
	fmt.Printf("  %d alerts\n", alerts)
	spread("from file to searchable, with alerts", ready)
	spread("compaction afterwards               ", rested)
	return nil
}

// watchMuch adds a watch of each kind.
func (s *served) watchMuch(ctx context.Context) error {
	addresses, err := s.randomAddresses(watchedAddresses)
	if err != nil {
		return err
	}
	for _, watch := range []*assayv1.AddWatchRequest{
		{Addresses: addresses}, {Addresses: addresses[:100], Entity: true}, {Category: "ransomware"}, {Mixer: true}, {MinSat: 10e8},
	} {
		if err == nil {
			_, err = s.AddWatch(ctx, watch)
		}
	}
	return err
}

func spread(name string, took []time.Duration) {
	slices.Sort(took)
	at := func(percent int) float64 { return took[(len(took)-1)*percent/100].Seconds() }
	fmt.Printf("  %s  p50 %.3f s  p99 %.3f s  max %.3f s\n", name, at(50), at(99), at(100))
}

const followPoll = 10 * time.Millisecond

// caughtUp waits until the follower has published a height, and raised its alerts.
func (s *served) caughtUp(ctx context.Context, id string, height int64) error {
	for ; ; time.Sleep(followPoll) {
		job, err := s.GetJob(ctx, &assayv1.GetJobRequest{Id: id})
		if err != nil || job.Height != nil && job.GetHeight() >= height {
			return err
		}
		if !catalog.Unfinished(job) || job.Stalled != nil {
			return fmt.Errorf("the follower has stopped: %s%s", job.GetError(), job.GetStalled())
		}
	}
}

func (s *served) idle(ctx context.Context) (*assayv1.Status, error) {
	for ; ; time.Sleep(followPoll) {
		if status, err := s.GetStatus(ctx, &assayv1.GetStatusRequest{}); err != nil || status.GetJob() == nil {
			return status, err
		}
	}
}
