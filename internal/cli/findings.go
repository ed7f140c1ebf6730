package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/assay-btc/assay/internal/embedded"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

const findingsPage = 2000

func (a *app) findings() *cobra.Command {
	req := &assayv1.ListFindingsRequest{Limit: findingsPage}
	var limit uint
	cmd := &cobra.Command{
		Use: "findings", Short: "List the mixers and CoinJoins that the rules found", Args: cobra.NoArgs,
		Long:    "List what the rules found, oldest first. Each is a lead, not proof. --json gives the evidence.",
		Example: "  assay findings --kind mixer\n  assay findings --kind coinjoin --csv",
		RunE: a.calling(embedded.Read, func(c call) error {
			if err := req.Validate(); err != nil {
				return usageError{err}
			}
			s, err := c.GetStatus(c.ctx, &assayv1.GetStatusRequest{})
			if err != nil {
				return err
			}
			show, shown := printer(a, showFinding), uint(0)
			for more := true; more; {
				page, err := c.ListFindings(c.ctx, req)
				if err != nil {
					return err
				}
				req.Page, more = page.GetNextPage(), page.NextPage != nil
				for _, f := range page.GetFindings() {
					if err := show(f); err != nil {
						return err
					}
					if shown++; shown == limit {
						more = false
						break
					}
				}
			}
			if a.forPeople() {
				showFlagged(a.out, s, req.GetKind(), shown)
			}
			return nil
		}),
	}
	cmd.Flags().StringVar(&req.Kind, "kind", "", "only this kind: "+strings.Join(assayv1.FindingKinds, ", "))
	cmd.Flags().UintVar(&limit, "limit", 0, "stop after this many (default: all)")
	return cmd
}

func showFinding(w io.Writer, f *assayv1.Finding) {
	fmt.Fprintf(w, "%s  %s  %s rule, confidence %d, ", f.GetId(), f.GetKind(), f.GetRule(), f.GetConfidence())
	switch e := f.GetEvidence().GetDetail().(type) {
	case *assayv1.Evidence_Coinjoin:
		fmt.Fprintf(w, "block %d: %d outputs of %s\n", f.GetHeight(), e.Coinjoin.GetEqualOutputs(), btc(e.Coinjoin.GetDenominationSat()))
	case *assayv1.Evidence_Mixer:
		m := e.Mixer
		fmt.Fprintf(w, "blocks %d to %d\n  %d payouts, %s in all, a median of %.0f minutes apart; %d anomalies\n",
			f.GetHeight(), m.GetLastHeight(), len(f.GetTxids()), btc(m.GetPaidSat()), m.GetMedianGapMinutes(), len(m.GetAnomalies()))
		if s := m.GetSweeper(); s != nil {
			fmt.Fprintf(w, "  sweeper %s with %d inputs\n", s.GetTxid(), s.GetInputs())
		}
		fmt.Fprintf(w, "  addresses: %d of depositors, %d of the service, %d of recipients\n", len(m.GetDepositors()), len(m.GetService()), len(m.GetRecipients()))
	}
}

func showFlagged(w io.Writer, s *assayv1.Status, kind string, shown uint) {
	if shown == 0 {
		fmt.Fprintf(w, "No findings in blocks %d to %d.\n", s.GetFrom(), s.GetHeight())
		return
	}
	fmt.Fprintf(w, "\nFindings shown: %s. Each is a lead, not proof.\n", count(int64(shown)))
	for _, f := range s.GetMixerPayouts() {
		if kind == "" || kind == "mixer" {
			fmt.Fprintf(w, "The %s mixer rule flags %s of all transactions.\n", f.GetRule(), percent(f.GetShare()))
		}
	}
}
