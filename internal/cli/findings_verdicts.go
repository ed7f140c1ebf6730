package cli

import (
	"github.com/spf13/cobra"

	"github.com/assay-btc/assay/internal/embedded"
	"github.com/assay-btc/assay/internal/verdicts"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// addFindingChoice adds the flags that say, beside its kind and id, which finding is meant.
func addFindingChoice(cmd *cobra.Command, model *string, settings *map[string]string) {
	cmd.Flags().StringVar(model, "model", "", "for a score, the model's `name` (default: the latest to have kept it)")
	cmd.Flags().StringToStringVar(settings, "set", nil, "a `shape.setting=value` with which it was listed")
	fromEnvironment(cmd, "set", "ASSAY_FINDINGS_SET")
}

func (a *app) findingShow() *cobra.Command {
	req := new(assayv1.GetFindingRequest)
	cmd := &cobra.Command{
		Use: "show KIND ID", Short: "Show one finding with its steps, labels and verdict", Args: cobra.ExactArgs(2),
		Example: "  assay findings show mixer TXID", ValidArgs: assayv1.FindingKinds,
		RunE: a.calling(embedded.Read, func(c call) error {
			req.Kind, req.Id = c.args[0], c.args[1]
			if err := req.Validate(); err != nil {
				return usageError{err}
			}
			details, err := c.GetFinding(c.ctx, req)
			if err != nil {
				return err
			}
			return printer(a, showFindingDetails)(details)
		}),
	}
	addFindingChoice(cmd, &req.Model, &req.Settings)
	return cmd
}

func (a *app) verdict(verb, state, short string) *cobra.Command {
	req := &assayv1.SetVerdictRequest{State: state}
	cmd := &cobra.Command{
		Use: verb + " KIND ID", Short: short, Args: cobra.ExactArgs(2),
		Example: "  assay findings " + verb + " mixer TXID --note 'See case 17'", ValidArgs: assayv1.FindingKinds,
		RunE: a.calling(embedded.Read, func(c call) error {
			req.Kind, req.Id = c.args[0], c.args[1]
			if err := req.Validate(); err != nil {
				return usageError{err}
			}
			f, err := c.SetVerdict(c.ctx, req)
			if err != nil {
				return err
			}
			return printer(a, showFinding)(f)
		}),
	}
	cmd.Flags().StringVar(&req.Note, "note", "", "why, for whoever reads it later")
	if state != verdicts.Open {
		cmd.Flags().StringVar(&req.Conduct, "conduct", "", "what its transactions are: illicit, licit or unknown (default: unknown, but a score's follows the verdict)")
		offer(cmd.Flags(), "conduct", "illicit", "licit", "unknown")
	}
	addFindingChoice(cmd, &req.Model, &req.Settings)
	return cmd
}
