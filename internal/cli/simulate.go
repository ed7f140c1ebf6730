package cli

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/assay-btc/assay/internal/progress"
	"github.com/assay-btc/assay/internal/render"
	"github.com/assay-btc/assay/internal/simulate"
	"github.com/assay-btc/assay/internal/words"
)

func (a *app) simulate() *cobra.Command {
	var o simulate.Options
	cmd := &cobra.Command{
		Use: "simulate --out DIR", Short: "Write a simulated chain, with labels and its ground truth", Args: cobra.NoArgs,
		Example: "  assay simulate --out chain --transactions 100000 --seed 7",
		RunE: func(cmd *cobra.Command, _ []string) error {
			if o.Transactions < simulate.MinTransactions || o.Transactions > simulate.MaxTransactions {
				return usageError{fmt.Errorf("--transactions must be from %s to %s", words.Count(simulate.MinTransactions), words.Count(simulate.MaxTransactions))}
			}
			s, err := a.runSimulation(cmd.Context(), o)
			if err != nil {
				return err
			}
			if a.json {
				return json.NewEncoder(a.out).Encode(s)
			}
			if a.csv {
				return render.StructCSV(a.out, s)
			}
			fmt.Fprintf(a.out, "Simulated %s transactions in %s blocks (%s).\n\nNext:\n  %s\n",
				words.Count(s.Transactions), words.Count(s.Blocks), humanize.Bytes(uint64(s.Bytes)), a.command("scan "+words.ShellWord(o.Dir)))
			return nil
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&o.Dir, "out", "", "an empty or new `folder`")
	flags.Int64Var(&o.Transactions, "transactions", 100_000, "how many transactions")
	flags.Uint64Var(&o.Seed, "seed", 1, "the same seed gives the same chain")
	flags.IntVar(&o.ForkHeight, "fork-height", 0, "leave that chain above this `height`, for a longer one")
	flags.Uint64Var(&o.ForkSeed, "fork-seed", 1, "the seed of the blocks above --fork-height")
	required(cmd, "out")
	return cmd
}

func (a *app) runSimulation(ctx context.Context, o simulate.Options) (simulate.Summary, error) {
	display := progress.New(a.stderr)
	defer display.Close()
	o.Progress = func(done, total int64) { display.Update("simulate", done, total, "transactions") }
	return simulate.Run(ctx, o)
}
