package cli

import (
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/assay-btc/assay/internal/embedded"
	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/gateway"
)

func (a *app) shards() *cobra.Command {
	return group("shards", "List, verify and replay shards", "  assay shards verify",
		&cobra.Command{
			Use: "list", Short: "Show each shard's size, and whether it answers", Example: "  assay shards list", Args: cobra.NoArgs,
			RunE: a.calling(embedded.Read, func(c call) error {
				list, err := c.ListShards(c.ctx, &assayv1.ListShardsRequest{})
				if err != nil {
					return err
				}
				return a.showShards(list)
			}),
		},
		&cobra.Command{
			Use: "verify [N]", Short: "Read every page and compute the digest again; exit 1 on damage", Example: "  assay shards verify", Args: cobra.MaximumNArgs(1),
			RunE: a.calling(embedded.Read, a.verify),
		},
		a.replay())
}

func shardNumber(arg string) (int32, error) {
	n, err := strconv.ParseUint(arg, 10, 16)
	if err != nil {
		return 0, usageError{errors.New("a shard is named by its number, from 0")}
	}
	return int32(n), nil
}

func (a *app) verify(c call) error {
	req := new(assayv1.VerifyShardsRequest)
	if len(c.args) > 0 {
		n, err := shardNumber(c.args[0])
		if req.Shard = &n; err != nil {
			return err
		}
	}
	list, err := c.VerifyShards(c.ctx, req)
	if err != nil {
		return asUsage(err)
	}
	err = a.showShards(list)
	var damaged string
	for _, s := range list.GetShards() {
		if s.GetState() != gateway.ShardOK {
			err = errors.Join(err, fmt.Errorf("shard %d is %s", s.GetShard(), s.GetState()))
		}
		if s.GetState() == gateway.ShardDamaged {
			damaged += fmt.Sprint(" ", s.GetShard())
		}
	}
	if damaged != "" {
		err = fmt.Errorf("%w; run `%s`", err, a.command("shards replay"+damaged))
	}
	if list.Digest != nil && a.forPeople() {
		fmt.Fprintf(a.out, "\nWhat is stored gives the graph's digest, %s.\n", list.GetDigest())
	}
	return err
}

func (a *app) showShards(list *assayv1.ShardsResponse) error {
	size := func(n *int64) string {
		if n == nil {
			return "unknown"
		}
		return humanize.IBytes(uint64(*n))
	}
	err := table(a, list.GetShards(), "SHARD\tSTATE\tSEGMENTS\tPARTITIONS\tUSED\tFREE", func(w io.Writer, s *assayv1.Shard) {
		fmt.Fprintf(w, "%d\t%s\t%d\t%d\t%s\t%s\n", s.GetShard(), s.GetState(), s.GetSegments(), s.GetPartitions(), size(s.UsedBytes), size(s.FreeBytes))
	})
	for _, s := range list.GetShards() {
		for _, problem := range s.GetProblems() {
			if a.forPeople() {
				fmt.Fprintf(a.out, "Shard %d: %s\n", s.GetShard(), words.Plain(problem))
			}
		}
	}
	return err
}

func (a *app) replay() *cobra.Command {
	var source, backup string
	cmd := &cobra.Command{
		Use: "replay N...", Short: "Rebuild a damaged shard", Example: "  assay shards replay 2", Args: cobra.MinimumNArgs(1),
		Long: "Rebuild a shard, and leave the others alone. It keeps what is whole, takes what a backup has,\nand makes the rest again from the blocks. Name all the damaged shards in one replay.",
		RunE: a.submitting(func(c call) (err error) {
			numbers := make([]int32, len(c.args))
			for i, arg := range c.args {
				if numbers[i], err = shardNumber(arg); err != nil {
					return err
				}
			}
			req := &assayv1.ReplayRequest{Shard: numbers[0], Others: numbers[1:]}
			if req.Source, err = a.placeSource(source); err != nil {
				return err
			}
			if req.Backup, err = a.place(backup); err != nil {
				return err
			}
			job, err := c.SubmitReplay(c.ctx, req)
			return a.finish(c, job, err)
		}),
	}
	cmd.Flags().StringVar(&source, "source", "", "the `folder` or URL where the blocks are now (default: the source of the last scan)")
	cmd.Flags().StringVar(&backup, "backup", "", "the `folder` of the backup to restore from first (default: the latest with shards)")
	fromEnvironment(cmd, "source", "ASSAY_REPLAY_SOURCE") // ASSAY_SOURCE is a server's list
	return detachable(cmd)
}
