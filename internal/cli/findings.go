package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/assay-btc/assay/internal/embedded"
	"github.com/assay-btc/assay/internal/settings"
	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

const findingsPage = 2000

func (a *app) findings() *cobra.Command {
	req := &assayv1.ListFindingsRequest{Limit: findingsPage}
	var limit uint
	cmd := &cobra.Command{
		Use: "findings", Short: "List the mixers, CoinJoins and other patterns in the graph", Args: cobra.NoArgs,
		Long: "List what the rules found, oldest first. Each is a lead, not proof. --json gives the evidence.\n\n" +
			"Without --kind it lists mixers and CoinJoins. Scores and outliers come highest first.",
		Example: "  assay findings --kind mixer\n  assay findings --kind coinjoin --csv\n  assay findings --kind peel-chain --set shape.peel_min_length=20",
		RunE: a.calling(embedded.Read, func(c call) error {
			_, err := settings.ForViews(req.GetSettings())
			if err = errors.Join(req.Validate(), err); err != nil {
				return usageError{err}
			}
			if limit > 0 {
				req.Limit = int32(min(limit, findingsPage))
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
	cmd.Flags().StringVar(&req.Model, "model", "", "with --kind score, the model's `name` (default: the one that last scored the graph)")
	cmd.Flags().UintVar(&limit, "limit", 0, "stop after this many (default: all)")
	cmd.Flags().StringToStringVar(&req.Settings, "set", nil, "change a `shape.setting=value` for this listing")
	fromEnvironment(cmd, "set", "ASSAY_FINDINGS_SET") // ASSAY_SET is for scans
	return cmd
}

func showFinding(w io.Writer, f *assayv1.Finding) {
	fmt.Fprintf(w, "%s  %s  %s rule, confidence %d, ", f.GetId(), f.GetKind(), f.GetRule(), f.GetConfidence())
	switch e := f.GetEvidence().GetDetail().(type) {
	case *assayv1.Evidence_Coinjoin:
		fmt.Fprintf(w, "block %d: %d outputs of %s\n", f.GetHeight(), e.Coinjoin.GetEqualOutputs(), words.BTC(e.Coinjoin.GetDenominationSat()))
	case *assayv1.Evidence_Mixer:
		m := e.Mixer
		fmt.Fprintf(w, "blocks %d to %d\n  %s, %s in all, a median of %.0f minutes apart; %s\n",
			f.GetHeight(), m.GetLastHeight(), words.Counted(len(f.GetTxids()), "payout"), words.BTC(m.GetPaidSat()), m.GetMedianGapMinutes(), words.Counted(len(m.GetAnomalies()), "anomaly"))
		if s := m.GetSweeper(); s != nil {
			fmt.Fprintf(w, "  sweeper %s with %s\n", s.GetTxid(), words.Counted(s.GetInputs(), "input"))
		}
		fmt.Fprintf(w, "  addresses: %d of depositors, %d of the service, %d of recipients\n", len(m.GetDepositors()), len(m.GetService()), len(m.GetRecipients()))
		fmt.Fprintf(w, "  part of %s\n", m.GetServiceId())
	case *assayv1.Evidence_Score:
		fmt.Fprintf(w, "block %d: model %s scores it %.4f\n", f.GetHeight(), e.Score.GetModel(), e.Score.GetScore())
	case *assayv1.Evidence_Outlier:
		fmt.Fprintf(w, "block %d: rank %d in %s\n", f.GetHeight(), e.Outlier.GetPayment().GetRank(), e.Outlier.GetStudy())
		showOutlier(w, e.Outlier.GetPayment())
	case *assayv1.Evidence_Shape:
		fmt.Fprintf(w, "block %d: %s\n", f.GetHeight(), e.Shape.GetReason())
	case *assayv1.Evidence_PeelChain:
		c := e.PeelChain
		fmt.Fprintf(w, "blocks %d to %d: %d steps peel off %s, and leave %s\n", f.GetHeight(), c.GetLastHeight(), c.GetLength(), words.BTC(c.GetPeeledSat()), words.BTC(c.GetRemainderSat()))
	case *assayv1.Evidence_MixerService:
		fmt.Fprintf(w, "blocks %d to %d\n", f.GetHeight(), e.MixerService.GetLastHeight())
		showProfile(w, e.MixerService)
	}
}

func showFlagged(w io.Writer, s *assayv1.Status, kind string, shown uint) {
	if shown == 0 {
		fmt.Fprintf(w, "No findings in blocks %d to %d.\n", s.GetFrom(), s.GetHeight())
		return
	}
	fmt.Fprintf(w, "\nFindings shown: %s. Each is a lead, not proof.\n", words.Count(int64(shown)))
	for _, f := range s.GetMixerPayouts() {
		if kind == "" || strings.HasPrefix(kind, "mixer") {
			fmt.Fprintf(w, "The %s mixer rule flags %s of all transactions.\n", f.GetRule(), words.Percent(f.GetShare()))
		}
	}
}
