package cli

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/assay-btc/assay/internal/embedded"
	"github.com/assay-btc/assay/internal/settings"
	"github.com/assay-btc/assay/internal/verdicts"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

const findingsPage = 2000

func (a *app) findings() *cobra.Command {
	req := &assayv1.ListFindingsRequest{Limit: findingsPage}
	var limit uint
	var to int64
	cmd := &cobra.Command{
		Use: "findings", Short: "List the mixers, CoinJoins and other patterns in the graph", Args: cobra.NoArgs,
		Long: "List what the rules found, oldest first. Each is a lead, not proof. --json gives the evidence.\n\n" +
			"Without --kind it lists mixers and CoinJoins. Scores and outliers come highest first.\n" +
			"With --state confirmed or dismissed, or with --tx, it lists every kind.",
		Example: "  assay findings --kind mixer\n  assay findings --kind coinjoin --csv\n  assay findings --kind peel-chain --set shape.peel_min_length=20\n  assay findings --state open --min-confidence 80",
		RunE: a.calling(embedded.Read, func(c call) error {
			req.To = given(c, "to", to)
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
				showFlagged(a.out, s, req, shown)
			}
			return nil
		}),
	}
	cmd.Flags().StringVar(&req.Kind, "kind", "", "only this kind: "+strings.Join(assayv1.FindingKinds, ", "))
	cmd.Flags().StringVar(&req.Model, "model", "", "with --kind score, the model's `name` (default: the one that last scored the graph)")
	cmd.Flags().StringVar(&req.Rule, "rule", "", "only this rule's, such as p2sh or whirlpool")
	cmd.Flags().Int32Var(&req.MinConfidence, "min-confidence", 0, "only those with at least this confidence, from 0 to 100")
	cmd.Flags().Int64Var(&req.From, "from", 0, "only those that start at this `height` or above")
	cmd.Flags().Int64Var(&to, "to", 0, "only those that start at this `height` or below")
	cmd.Flags().StringVar(&req.State, "state", "all", strings.Join(assayv1.FindingStates, ", "))
	cmd.Flags().StringVar(&req.Txid, "tx", "", "only those that this `txid` is part of")
	offer(cmd.Flags(), "kind", assayv1.FindingKinds...)
	offer(cmd.Flags(), "state", assayv1.FindingStates...)
	offer(cmd.Flags(), "rule", slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Values(assayv1.FindingRules))...)))...)
	for _, flag := range []string{"from", "to", "min-confidence"} { // other commands' variables must not narrow a listing
		fromEnvironment(cmd, flag, "ASSAY_FINDINGS_"+strings.ToUpper(strings.ReplaceAll(flag, "-", "_")))
	}
	cmd.Flags().UintVar(&limit, "limit", 0, "stop after this many (default: all)")
	cmd.Flags().StringToStringVar(&req.Settings, "set", nil, "change a `shape.setting=value` for this listing")
	fromEnvironment(cmd, "set", "ASSAY_FINDINGS_SET") // ASSAY_SET is for scans
	cmd.AddCommand(a.findingShow(),
		a.verdict("confirm", verdicts.Confirmed, "Say that a finding is what it seems"),
		a.verdict("dismiss", verdicts.Dismissed, "Say that a finding is a false lead"),
		a.verdict("reopen", verdicts.Open, "Withdraw a verdict, and what it taught"))
	return cmd
}
