package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/assay-btc/assay/internal/embedded"
	"github.com/assay-btc/assay/internal/verdicts"
	"github.com/assay-btc/assay/internal/words"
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
	}
	addFindingChoice(cmd, &req.Model, &req.Settings)
	return cmd
}

func showVerdict(w io.Writer, v *assayv1.Verdict) {
	if v == nil {
		return
	}
	state := v.GetState()
	if state == verdicts.Open {
		state = "reopened"
	}
	fmt.Fprintf(w, "  %s by %s, %s\n", state, words.Plain(v.GetBy()), words.When(v.GetTime()))
	if v.GetNote() != "" {
		fmt.Fprintf(w, "  note: %s\n", words.Plain(v.GetNote()))
	}
	fmt.Fprintf(w, "  teaches: %s\n", v.GetTeaches())
}

func showFindingDetails(w io.Writer, d *assayv1.FindingDetails) {
	showFinding(w, d.GetFinding())
	showSteps(w, "Deposit", d.GetDeposits())
	showSteps(w, "Step", d.GetSteps())
	if len(d.GetLabelled()) > 0 {
		fmt.Fprintln(w, "\nAddress\tRole\tLabel\tList")
	}
	for _, p := range d.GetLabelled() {
		for _, l := range p.GetLabels() {
			fmt.Fprintf(w, "%s\t%s\t%s\t%s\n", p.GetAddress(), p.GetRole(), words.Plain(l.GetLabel()), words.Plain(l.GetSource()))
		}
	}
	fmt.Fprintf(w, "\nThe graph ends at block %d, with digest %s.\n", d.GetBasis().GetHeight(), d.GetBasis().GetDigest())
}

func showSteps(w io.Writer, noun string, steps []*assayv1.FindingStep) {
	if len(steps) > 0 {
		fmt.Fprintf(w, "\n%s\tTxid\tBlock\tValue\tAddress\n", noun)
	}
	for _, s := range steps {
		value := words.BTC(s.GetValueSat())
		if s.GetAnomaly() {
			value = "anomaly"
		}
		fmt.Fprintf(w, "%d\t%s\t%d\t%s\t%s\n", s.GetNumber(), s.GetTxid(), s.GetHeight(), value, s.GetAddress())
	}
}
