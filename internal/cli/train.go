package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/addresses"
	"github.com/assay-btc/assay/services/trainer/experiment"
	"github.com/assay-btc/assay/services/trainer/features"
	"github.com/assay-btc/assay/services/trainer/pipeline"
	"github.com/assay-btc/assay/services/trainer/tasks"
)

var featureGroups = slices.Concat(features.Groups, addresses.Groups)

func (a *app) train() *cobra.Command {
	req := new(assayv1.TrainRequest)
	var lastStep int32
	var confidence float64
	var grid []string
	var plots string
	cmd := &cobra.Command{
		Use: "train KIND", Short: "Train a model, and test it on rows that it has not seen", Args: cobra.ExactArgs(1), ValidArgs: pipeline.Kinds(),
		Long: "Train a model on the graph and its labels, or on Elliptic's files, and test it on later rows.\n\n" +
			"KIND is one of " + strings.Join(pipeline.Kinds(), ", ") + ".\nTraining that was stopped goes on from its checkpoint.",
		Example: "  assay train gbt --name first --score\n  assay train gcn --elliptic elliptic_bitcoin_dataset\n" +
			"  assay train gbt --embed gcn --aggregate --grid leaves=15,31,63\n  assay train mlp --task category --name categories",
	}
	files := a.ellipticFlags(cmd)
	cmd.RunE = a.submitting(func(c call) (err error) {
		req.Kind, req.LastStep = strings.ToLower(c.args[0]), given(c, "last-step", lastStep)
		req.MinConfidence = given(c, "min-confidence", confidence)
		req.Task, req.Grid = strings.ToLower(req.GetTask()), map[string]string{}
		for _, axis := range grid {
			name, values, _ := strings.Cut(axis, "=")
			req.Grid[name] = strings.TrimPrefix(req.Grid[name]+","+values, ",")
		}
		if req.Elliptic, err = files(); err != nil {
			return err
		}
		if err := experiment.Check(req); err != nil {
			return usageError{err}
		}
		job, err := c.SubmitTraining(c.ctx, req)
		if job, err = a.await(c, job, err); job == nil {
			return err
		}
		for _, note := range job.GetNotes() {
			fmt.Fprintln(a.stderr, words.Plain(note))
		}
		return a.printModel(c, job.GetModel(), plots)
	})
	flags := cmd.Flags()
	flags.StringVar(&req.Name, "name", "", "the model's `name` (default: its kind); using one again adds a version")
	flags.StringVar(&req.Task, "task", "", "what to learn: "+strings.Join(tasks.Names(), ", ")+" (default: illicit, or mixing for lstm-tc)")
	flags.StringVar(&req.Category, "category", "", "with --task category, learn yes or no for this `category` alone")
	flags.Float64Var(&confidence, "min-confidence", 0, "a model of addresses answers \"unknown\" below this (default: 0.8)")
	flags.StringVar(&req.Split, "split", "", "temporal (the default; categories take 5 folds) or random")
	flags.Int32Var(&req.Folds, "folds", 0, "cross-validate in this many folds instead, and then fit all rows")
	flags.Int32Var(&lastStep, "last-step", 0, "the last time step or height to train on (default: about 70% of the labelled rows)")
	flags.Int32Var(&req.Epochs, "epochs", 0, "a network's epochs, or an ensemble's trees (default: the kind's own)")
	flags.Uint64Var(&req.Seed, "seed", 1, "the same seed gives the same model")
	flags.StringToStringVar(&req.Settings, "set", nil, "change a learner's `setting=value`")
	flags.StringArrayVar(&grid, "grid", nil, "try each of a `setting=value,value`, by cross-validation on the training rows")
	flags.StringVar(&req.Balance, "balance", "", "even the classes out: none, weights or smote (default: the kind's own)")
	flags.StringSliceVar(&req.Features, "features", nil, "`groups` of "+strings.Join(features.Groups, ", ")+" (default: "+strings.Join(features.DefaultGroups, ",")+"); for addresses, of "+strings.Join(addresses.Groups, ", "))
	flags.BoolVar(&req.Aggregate, "aggregate", false, "add each feature's mean and maximum over the neighbours")
	flags.StringVar(&req.Embed, "embed", "", "add the embeddings of a gcn or a gat")
	flags.BoolVar(&req.Autoencoder, "autoencoder", false, "learn from an autoencoder's code")
	flags.BoolVar(&req.Candidates, "candidates", false, "learn from mixer candidates alone")
	flags.BoolVar(&req.ShuffleLabels, "shuffle-labels", false, "a control: the figures must fall to chance")
	flags.BoolVar(&req.Sampled, "sampled", false, "train a graph network on sampled neighbourhoods, as on a large graph")
	flags.Int32Var(&req.MaxRows, "max-rows", 0, "the most labelled rows to take from the graph (default: 200,000, or 4,000 for mixing)")
	flags.BoolVar(&req.Score, "score", false, "then score the whole graph, with the top scores as findings")
	flags.Int32Var(&req.Explain, "explain", 0, "then score the graph, and explain this many of the top scores")
	flags.StringVar(&plots, "plots", "", "draw the curves into this `folder`")
	offer(flags, "task", tasks.Names()...)
	offer(flags, "category", labels.Categories...)
	offer(flags, "split", "temporal", "random")
	offer(flags, "balance", "none", "weights", "smote")
	offer(flags, "features", featureGroups...)
	offer(flags, "embed", "gcn", "gat")
	fromEnvironment(cmd, "set", "ASSAY_TRAIN_SET") // ASSAY_SET is for scans
	return detachable(cmd)
}
