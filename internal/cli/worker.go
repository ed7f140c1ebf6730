package cli

import (
	"errors"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/assay-btc/assay/internal/cluster"
	"github.com/assay-btc/assay/internal/queue"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

func (a *app) worker() *cobra.Command {
	p := new(process)
	cmd := &cobra.Command{
		Use: "worker " + strings.Join(cluster.Workers, "|"), Short: "Run one role of a cluster",
		Args: cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs), ValidArgs: cluster.Workers,
		Example: "  export ASSAY_CLUSTER_TOKEN=$(openssl rand -hex 24)  # the same for every process\n  assay worker shard --shard 0 --listen 127.0.0.1:7410\n" +
			"  assay worker parser --nats nats://127.0.0.1:4222 --shard-addrs 127.0.0.1:7410",
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if args[0] == "shard" && (p.Shard < 0 || p.Shard >= assayv1.MaxShards) {
				return usageError{errors.New("a shard needs its number, from 0: --shard N")}
			}
			if p.Slots < 0 || p.Tries < 1 || p.Tries > 30 || p.TaskDeadline != 0 && p.TaskDeadline < time.Second {
				return usageError{errors.New("--slots must not be negative, --tries is from 1 to 30, and --task-deadline at least 1s")}
			}
			if p.Data, err = a.dataDir(); err != nil && args[0] == "shard" {
				return err
			}
			p.Sources = &a.nodes.access
			if err := a.setUp(cmd.Context(), p, args[0]); err != nil {
				return err
			}
			return p.run(cmd.Context(), args[0])
		},
	}
	flags := cmd.Flags()
	p.addFlags(flags, "127.0.0.1:0")
	flags.IntVar(&p.Shard, "shard", -1, "a shard's `number`; it keeps its data in shards/N of the data folder")
	flags.StringVar(&p.Receivers, "receivers", "", "a detector's `file` of the webhooks that get alerts")
	flags.IntVar(&p.Slots, "slots", 0, "tasks that a parser or grapher runs at once (default: one a core)")
	flags.IntVar(&p.Tries, "tries", 10, "tries at a task that fails, before it is parked")
	flags.DurationVar(&p.TaskDeadline, "task-deadline", 0, "how long a worker may stay silent before its task goes to another (default: as it is, at first "+queue.DefaultDeadline.String()+")")
	return cmd
}
