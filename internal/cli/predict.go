package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/assay-btc/assay/internal/embedded"
	"github.com/assay-btc/assay/internal/summary"
	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/addresses"
)

func (a *app) predict() *cobra.Command {
	req := new(assayv1.PredictRequest)
	var from, to int64
	var confidence float64
	var findings bool
	cmd := &cobra.Command{
		Use: "predict --model NAME [ID...]", Short: "Score transactions or addresses with a model",
		Long: "Score transactions or addresses, or with no ID all of them. A score is a model's opinion, not a label.\n\n" +
			"NAME is a model's latest version, and NAME@2 its second.",
		Example: "  assay predict --model gbt TXID\n  assay predict --model gbt --from 830000 --csv\n  assay predict --model gbt --findings\n  assay predict --model categories ADDRESS",
	}
	files := a.ellipticFlags(cmd)
	list := a.calling(embedded.Read, func(c call) (err error) {
		req.From = given(c, "from", from)
		req.To = given(c, "to", to)
		req.MinConfidence = given(c, "min-confidence", confidence)
		if req.Elliptic, err = files(); err != nil {
			return err
		}
		return a.printPredictions(c, req)
	})
	keep := a.submitting(func(c call) error {
		job, err := c.SubmitScoring(c.ctx, &assayv1.ScoreRequest{Model: req.GetModel()})
		if job, err = a.await(c, job, err); job == nil {
			return err
		}
		m, err := c.GetModel(c.ctx, &assayv1.ModelRequest{Model: job.GetModel()})
		if err != nil {
			return err
		}
		return printer(a, func(w io.Writer, _ *assayv1.Scoring) { a.showScoring(w, m) })(m.GetScoring())
	})
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		narrowed := slices.ContainsFunc([]string{"from", "to", "elliptic", "matches"}, cmd.Flags().Changed)
		switch {
		case findings && (len(args) > 0 || narrowed):
			return usageError{errors.New("--findings scores the whole graph, so it takes no ID, range or files")}
		case findings:
			return keep(cmd, args)
		case detached(cmd.Flags()):
			return usageError{errors.New("--detach goes with --findings")}
		}
		return list(cmd, args)
	}
	flags := cmd.Flags()
	flags.StringVar(&req.Model, "model", "", "the model's `name`")
	flags.Int64Var(&from, "from", 0, "with no ID, the first `height` or time step")
	flags.Int64Var(&to, "to", 0, "with no ID, the last `height` or time step")
	flags.Float64Var(&confidence, "min-confidence", 0, "answer \"unknown\" for an address below this (default: the model's own)")
	flags.BoolVar(&findings, "findings", false, "score the whole graph as a job, and keep the top scores as findings")
	required(cmd, "model")
	return detachable(cmd)
}

// pinModel turns a name into NAME@VERSION, so that many calls meet one version.
// With no files given, it also gives those that the model learned from.
func (a *app) pinModel(c call, name string, files *assayv1.Files, ids []string) (string, *assayv1.Files, error) {
	m, err := c.GetModel(c.ctx, &assayv1.ModelRequest{Model: name})
	if files == nil && !slices.ContainsFunc(ids, func(id string) bool { return len(id) == txidLength }) {
		files = m.GetRequest().GetElliptic()
	}
	if slices.Contains(m.GetRequest().GetFeatures(), addresses.Graph) {
		fmt.Fprintln(a.stderr, "This model reads measures of the whole graph. Unless a server has them already, that takes a while.")
	}
	return summary.ModelName(m), files, err
}

const txidLength = 64

func (a *app) printPredictions(c call, req *assayv1.PredictRequest) (failed error) {
	var err error
	if req.Model, req.Elliptic, err = a.pinModel(c, req.GetModel(), req.GetElliptic(), c.args); err != nil {
		return err
	}
	show := printer(a, func(w io.Writer, p *assayv1.Prediction) {
		if p.Likeliest != nil && p.GetClass() == assayv1.Unknown {
			fmt.Fprintf(w, "%s  %.4f  unknown: too unsure to predict\n", p.GetId(), p.GetScore())
		} else {
			fmt.Fprintf(w, "%s  %.4f  predicted %s\n", p.GetId(), p.GetScore(), words.Plain(p.GetClass()))
		}
	})
	for rest, more := c.args, true; more; more = len(rest) > 0 || req.GetPage() != "" {
		req.Ids, rest = rest[:min(len(rest), assayv1.MaxPage)], rest[min(len(rest), assayv1.MaxPage):]
		page, err := c.Predict(c.ctx, req)
		if err != nil {
			return asUsage(err)
		}
		for _, p := range page.GetPredictions() {
			if err := show(p); err != nil {
				return err
			}
		}
		for _, id := range page.GetMissing() {
			a.complain(fmt.Errorf("%.100q is not among the rows that model %s scores", id, req.GetModel()))
			failed = errReported
		}
		req.Page = page.GetNextPage()
	}
	return failed
}
