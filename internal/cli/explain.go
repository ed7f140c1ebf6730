package cli

import (
	"errors"
	"math"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/assay-btc/assay/internal/embedded"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/explainer/explain"
)

func (a *app) explain() *cobra.Command {
	req := new(assayv1.ExplainRequest)
	var top int32
	var stored bool
	var plots string
	cmd := &cobra.Command{
		Use: "explain [ID...] --model NAME", Short: "Say why a model gives a score",
		Long: "Say which features and edges move a model's score of a transaction, and by how much.\n\n" +
			"With no ID it ranks the features over a sample of the model's test rows.",
		Example: "  assay explain TXID --model gcn --plots plots\n  assay explain --model gbt --plots plots\n  assay explain --model gcn --top 100",
	}
	files := a.ellipticFlags(cmd)
	now := a.calling(embedded.Read, func(c call) (err error) {
		if req.Elliptic, err = files(); err != nil {
			return err
		}
		if req.Model, req.Elliptic, err = a.pinModel(c, req.GetModel(), req.GetElliptic(), c.args); err != nil {
			return err
		}
		switch {
		case stored:
			return a.printStored(c, req.GetModel(), math.MaxInt, plots)
		case len(c.args) == 0:
			return a.printSummary(c, req, plots)
		}
		return each(a, c.args, func(id string) (*assayv1.Explanation, error) {
			req.Id = id
			why, err := c.Explain(c.ctx, req)
			if err == nil {
				err = a.drawExplanation(why, plots, len(c.args) > 1)
			}
			return why, err
		}, showExplanation)
	})
	asJob := a.submitting(func(c call) error {
		job, err := c.SubmitExplaining(c.ctx, &assayv1.ExplainTopRequest{Model: req.GetModel(), Top: top})
		if job, err = a.await(c, job, err); job == nil {
			return err
		}
		return a.printStored(c, job.GetExplain().GetModel(), int(top), plots)
	})
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		changed := cmd.Flags().Changed
		switch {
		case (stored || changed("top")) && (len(args) > 0 || changed("samples") || changed("seed") || changed("elliptic") || stored && changed("top")):
			return usageError{errors.New("--top and --stored are for the top scores of the graph, and take no ID, files, samples or seed")}
		case changed("top"):
			return asJob(cmd, args)
		case detached(cmd.Flags()):
			return usageError{errors.New("--detach goes with --top")}
		}
		if err := req.Validate(); err != nil {
			return usageError{err}
		}
		return now(cmd, args)
	}
	flags := cmd.Flags()
	flags.StringVar(&req.Model, "model", "", "the model's `name`")
	flags.Int32Var(&req.Samples, "samples", 0, "coalitions to sample (default: 10,000 of edges, and 2,000 of features)")
	flags.Uint64Var(&req.Seed, "seed", 0, "the same seed gives the same samples")
	flags.StringVar(&plots, "plots", "", "draw the figures into this `folder`, as SVG and PNG")
	flags.Int32Var(&top, "top", 0, "explain this many of the model's top scores as a job, and store them")
	flags.BoolVar(&stored, "stored", false, "print the explanations that such jobs have stored")
	required(cmd, "model")
	return detachable(cmd)
}

// drawExplanation gives each of several a folder of its own.
func (a *app) drawExplanation(why *assayv1.Explanation, dir string, several bool) error {
	if dir == "" {
		return nil
	}
	if several {
		dir = filepath.Join(dir, filepath.Base(why.GetId()))
	}
	return a.draw(dir, explain.Figures(why))
}

func (a *app) printSummary(c call, req *assayv1.ExplainRequest, plots string) error {
	summary, err := c.ExplainModel(c.ctx, &assayv1.ExplainModelRequest{Model: req.GetModel(), Elliptic: req.GetElliptic()})
	if err != nil {
		return err
	}
	if err := printer(a, showSummary)(summary); err != nil || plots == "" {
		return err
	}
	return a.draw(plots, explain.SummaryFigures(summary))
}

func (a *app) printStored(c call, model string, limit int, plots string) error {
	show := printer(a, showAccount)
	for req := (&assayv1.ListExplanationsRequest{Model: model}); ; {
		page, err := c.ListExplanations(c.ctx, req)
		if err != nil {
			return err
		}
		for _, why := range page.GetExplanations() {
			if err := errors.Join(show(why), a.drawExplanation(why, plots, true)); err != nil {
				return err
			}
			if limit--; limit == 0 {
				return nil
			}
		}
		if req.Rank = page.GetNextRank(); page.NextRank == nil {
			return nil
		}
	}
}
