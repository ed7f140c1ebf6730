package pipeline

import (
	"context"
	"maps"
	"slices"

	"github.com/assay-btc/assay/services/trainer/learn"
	"github.com/assay-btc/assay/services/trainer/linear"
	"github.com/assay-btc/assay/services/trainer/nn/nets"
	"github.com/assay-btc/assay/services/trainer/trees"
	"github.com/assay-btc/assay/services/trainer/weights"
)

// Settings is a learner's.
type Settings interface{ Validate() error }

// kind is a kind of model.
type kind struct {
	learner
	// rounds is the setting that a request's epochs stand for.
	rounds, balance string
	// graph says that it reads edges, and raw that it takes values unscaled, and missing ones.
	graph, raw bool
	// levels, if not 0, is how many vectors of one meaning make a row.
	levels int
}

var (
	treeLearner   = learnerOf(trees.Defaults, trees.Train, trees.Load)
	linearLearner = learnerOf(linear.Defaults, linear.Train, linear.Load)
	netLearner    = learnerOf(nets.Defaults, nets.Train, nets.Load)
)

var kinds = map[string]kind{
	"gbt":      {learner: treeLearner, rounds: "trees", balance: none, raw: true},
	"forest":   {learner: treeLearner, rounds: "trees", balance: weighed, raw: true},
	"tree":     {learner: treeLearner, balance: weighed, raw: true},
	"logistic": {learner: linearLearner, rounds: "epochs", balance: none},
	"svm":      {learner: linearLearner, rounds: "epochs", balance: none},
	"mlp":      {learner: netLearner, rounds: "epochs", balance: none},
	"cnn":      {learner: netLearner, rounds: "epochs", balance: none},
	"lstm-tc":  {learner: netLearner, rounds: "epochs", balance: none, levels: nets.Levels},
	"gcn":      {learner: netLearner, rounds: "epochs", balance: none, graph: true},
	"gat":      {learner: netLearner, rounds: "epochs", balance: none, graph: true},
}

// Kinds lists the kinds of model.
func Kinds() []string { return slices.Sorted(maps.Keys(kinds)) }

// learner is a package's functions, apart from its types.
type learner struct {
	defaults func(kind string) Settings
	train    func(ctx context.Context, kind string, p learn.Problem, s Settings, run learn.Run) (learn.Classifier, error)
	load     func(kind string, t weights.Tensors) (learn.Classifier, error)
}

func learnerOf[S Settings, M learn.Classifier](defaults func(string) S,
	train func(context.Context, string, learn.Problem, S, learn.Run) (M, error), load func(string, weights.Tensors) (M, error),
) learner {
	return learner{
		defaults: func(kind string) Settings { return any(new(defaults(kind))).(Settings) },
		train: func(ctx context.Context, kind string, p learn.Problem, s Settings, run learn.Run) (learn.Classifier, error) {
			return train(ctx, kind, p, *any(s).(*S), run)
		},
		load: func(kind string, t weights.Tensors) (learn.Classifier, error) { return load(kind, t) },
	}
}
