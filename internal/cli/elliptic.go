package cli

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/elliptic"
)

func (a *app) elliptic() *cobra.Command {
	return group("elliptic", "Find the transactions behind the Elliptic data set", "  assay elliptic match elliptic_bitcoin_dataset",
		a.ellipticRecover(), a.ellipticMatch())
}

func (a *app) ellipticRecover() *cobra.Command {
	return &cobra.Command{
		Use: "recover DIR", Short: "Print each row's counts, amounts and rough time, without a store", Args: cobra.ExactArgs(1),
		Example: "  assay elliptic recover elliptic_bitcoin_dataset --csv > recovered.csv",
		RunE: func(cmd *cobra.Command, args []string) error {
			_, rows, err := recoverElliptic(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			return table(a, rows, "ID\tSTEP\tAROUND\tINPUTS\tDISTINCT\tOUTPUTS\tDISTINCT\tFEE\tOUTPUT TOTAL", func(w io.Writer, r *assayv1.EllipticRow) {
				fmt.Fprintf(w, "%d\t%d\t%s\t%d\t%d\t%d\t%d\t%s sat\t%s ± %s sat\n", r.GetId(), r.GetStep(), time.Unix(r.GetTime(), 0).UTC().Format(time.DateOnly),
					r.GetInputs(), r.GetDistinctInputs(), r.GetOutputs(), r.GetDistinctOutputs(),
					words.Count(r.GetFeeSat()), words.BTC(r.GetOutputTotalSat()), words.Count(r.GetOutputTotalErrorSat()))
			})
		},
	}
}

func recoverElliptic(ctx context.Context, dir string) (*dataset.Set, []*assayv1.EllipticRow, error) {
	set, recovered, err := elliptic.Recover(ctx, dir)
	rows := make([]*assayv1.EllipticRow, len(recovered))
	for i, r := range recovered {
		rows[i] = &assayv1.EllipticRow{
			Id: set.Keys[i], Step: set.Steps[i], Time: elliptic.StepTime(set.Steps[i]),
			Inputs: r[elliptic.Inputs].Whole(), DistinctInputs: r[elliptic.DistinctInputs].Whole(),
			Outputs: r[elliptic.Outputs].Whole(), DistinctOutputs: r[elliptic.DistinctOutputs].Whole(),
			FeeSat: r[elliptic.Fee].Whole(), FeeErrorSat: r[elliptic.Fee].Slack(),
			OutputTotalSat: r[elliptic.OutputTotal].Whole(), OutputTotalErrorSat: r[elliptic.OutputTotal].Slack(),
		}
	}
	return set, rows, err
}

// ellipticFlags adds the flags that name Elliptic's files, and returns what reads them.
func (a *app) ellipticFlags(cmd *cobra.Command) func() (*assayv1.Files, error) {
	files := new(assayv1.Files)
	cmd.Flags().StringVar(&files.Folder, "elliptic", "", "use the rows in this `folder` of Elliptic's files, not the graph")
	cmd.Flags().StringVar(&files.Matches, "matches", "", "give those rows the chain features, by the `file` that elliptic match wrote")
	return func() (_ *assayv1.Files, err error) {
		if files.GetFolder()+files.GetMatches() == "" {
			return nil, nil
		}
		if files.Folder, err = a.place(files.GetFolder()); err == nil {
			files.Matches, err = a.place(files.GetMatches())
		}
		return files, err
	}
}
