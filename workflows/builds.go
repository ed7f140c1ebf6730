package workflows

import (
	"context"
	"errors"
	"fmt"

	"github.com/dustin/go-humanize"
	"golang.org/x/sync/errgroup"

	"github.com/assay-btc/assay/internal/build"
	"github.com/assay-btc/assay/internal/catalog"
	"github.com/assay-btc/assay/internal/shards"
)

// spacePercent is the disk that a build needs at its peak, in percent of its
// blocks: the tables, and the shuffle files beside them.
var spacePercent = map[build.Kind]int64{build.Scan: 85, build.Compact: 35, build.Reparse: 15}

// begin makes a build the pending one, if the shards have room for it.
func (a *Activities) begin(ctx context.Context, job, id string) error {
	b, err := a.Catalog.Plan(ctx, id)
	if err != nil {
		return err
	}
	state, err := a.asWriter(ctx, job, func(s *catalog.State) { s.Pending, s.Incarnations = id, nil })
	if err != nil {
		return err
	}
	infos, err := a.greet(ctx, b, state.Epoch)
	if err != nil {
		return err
	}
	needs := map[string]int64{}
	for shard, info := range infos {
		need := b.Bytes() / 100 * spacePercent[b.Kind] / int64(len(infos))
		if info.Disk != "" {
			needs[info.Disk] += need
			need = needs[info.Disk]
		}
		if len(b.Ranges) > 0 && need > info.Free {
			return errors.Join(failed(fmt.Sprintf("%v: %s of blocks need about %s in all, and the disk of shard %d has %s to spare", shards.ErrNoSpace,
				humanize.IBytes(uint64(b.Bytes())), humanize.IBytes(uint64(b.Bytes()/100*spacePercent[b.Kind])), shard, humanize.IBytes(uint64(max(info.Free, 0))))),
				a.Abandon(ctx, job, ""))
		}
	}
	_, err = a.asWriter(ctx, job, func(s *catalog.State) {
		if s.Pending == id {
			s.Incarnations = incarnations(infos)
		}
	})
	return err
}

func (a *Activities) asWriter(ctx context.Context, job string, change func(*catalog.State)) (catalog.State, error) {
	return a.Catalog.Change(ctx, func(s *catalog.State) error {
		if s.Writer != job {
			return failed(errTaken.Error())
		}
		change(s)
		return nil
	})
}

// greet opens the build on each of its shards.
func (a *Activities) greet(ctx context.Context, b *build.Build, epoch int64) ([]shards.Info, error) {
	infos := make([]shards.Info, b.Base.Shards)
	return infos, a.eachShard(len(infos), func(n int, shard shards.Shard) (err error) {
		infos[n], err = shard.Begin(ctx, b.ID, epoch)
		return err
	})
}

func incarnations(infos []shards.Info) (names []string) {
	for _, info := range infos {
		names = append(names, info.Incarnation)
	}
	return names
}

func (a *Activities) eachShard(count int, do func(n int, shard shards.Shard) error) error {
	var group errgroup.Group
	for n := range count {
		group.Go(func() error { return shards.Blame(n, do(n, a.Shards.Set(n))) })
	}
	return group.Wait()
}

// intact fails unless the build is the pending one, and every shard still has
// what the build wrote to it.
func (a *Activities) intact(ctx context.Context, b *build.Build) error {
	state, err := a.Catalog.State(ctx)
	if err != nil {
		return err
	}
	begun := state.Begun(b.ID)
	if begun == nil {
		return catalog.ErrSuperseded
	}
	infos, err := a.greet(ctx, b, state.Epoch)
	for shard, name := range incarnations(infos) {
		if err == nil && name != begun[shard] {
			return lost(fmt.Sprintf("shard %d has lost what the build wrote to it", shard))
		}
	}
	return err
}
