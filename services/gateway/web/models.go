package web

import (
	"cmp"
	"slices"

	"github.com/assay-btc/assay/internal/rpc"
	"github.com/assay-btc/assay/internal/summary"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/evaluate"
	"github.com/assay-btc/assay/services/trainer/features"
	"github.com/assay-btc/assay/services/trainer/tasks"
)

func (a *app) modelRoutes() {
	a.page("GET /models", "models", loadModels)
	a.page("GET /models/{model}", "model", func(r *request) (page, error) {
		m, err := loadModel(r, r.PathValue("model"))
		return modelsPage("Model "+m.ID(), m), err
	})
	a.panel("GET /panel/models/{model}/curves", "model-figures", func(r *request) (any, error) {
		m, err := loadModel(r, r.PathValue("model"))
		return evaluate.Figures(m.GetEvaluation()), err
	})
	a.action("POST /models", submitTraining)
	a.action("POST /models/{model}/score", func(r *request) (string, error) {
		return toJob(r.api.SubmitScoring(r.ctx, &assayv1.ScoreRequest{Model: r.PathValue("model")}))
	})
	a.action("POST /models/{model}/explain", func(r *request) (string, error) {
		return toJob(r.api.SubmitExplaining(r.ctx, &assayv1.ExplainTopRequest{Model: r.PathValue("model"), Top: explainedByJob}))
	})
	a.explainRoutes()
	a.scoreRoutes()
	a.studyRoutes()
}

// explainedByJob is how many top scores the button explains.
const explainedByJob = 100

func modelsPage(title string, data any) page {
	return page{Title: title, Area: "Models", Styles: []string{"models.css"}, Data: data}
}

type modelView struct {
	*assayv1.Model
	Analyst bool
}

func loadModel(r *request, name string) (modelView, error) {
	m, err := r.api.GetModel(r.ctx, &assayv1.ModelRequest{Model: name})
	return modelView{m, r.may(rpc.Analyst)}, err
}

func (m modelView) ID() string              { return summary.ModelName(m.Model) }
func (m modelView) Origin() string          { return summary.Origin(m.GetData()) }
func (m modelView) Found() string           { return summary.Scoring(m.Model) }
func (m modelView) Results() summary.Part   { return summary.Tested(m.Model) }
func (m modelView) Certainty() summary.Part { return summary.Certainty(m.Model) }
func (m modelView) Confusion() summary.Part { return summary.Confusion(m.GetEvaluation()) }

func (m modelView) task() tasks.Task {
	t, _ := tasks.Of(m.GetRequest()) // a later release's task can do nothing here
	return t
}

// OfGraph is false for a model of Elliptic's rows, which no page has.
func (m modelView) OfGraph() bool     { return m.GetRequest().GetElliptic() == nil }
func (m modelView) OfAddresses() bool { return m.task().Addresses }
func (m modelView) CanScore() bool    { return m.OfGraph() && m.task().ScoresGraph }

// QuickToScore says that a score needs neither the whole graph nor a network's neighbourhood.
func (m modelView) QuickToScore() bool {
	req := m.GetRequest()
	return m.OfGraph() && !m.OfAddresses() && m.GetKind() != "gcn" && m.GetKind() != "gat" && req.GetEmbed() == "" && !slices.Contains(req.GetFeatures(), features.Louvain)
}

// QuickToExplain says that it also needs no sampling.
func (m modelView) QuickToExplain() bool {
	return m.QuickToScore() && slices.Contains([]string{"gbt", "forest", "tree"}, m.GetKind()) && !m.GetRequest().GetAutoencoder()
}

// listModels gives the newest first.
func listModels(r *request) (all []modelView, err error) {
	list, err := r.api.ListModels(r.ctx, &assayv1.ListModelsRequest{})
	for _, m := range slices.Backward(list.GetModels()) {
		all = append(all, modelView{m, r.may(rpc.Analyst)})
	}
	slices.SortStableFunc(all, func(a, b modelView) int { return cmp.Compare(b.GetCreated(), a.GetCreated()) })
	return all, err
}

func loadModels(r *request) (page, error) {
	all, err := listModels(r)
	return modelsPage("Models", struct {
		Models  []modelView
		Analyst bool
	}{all, r.may(rpc.Analyst)}), err
}

// submitTraining has the command line's seed, so that both make the same model.
func submitTraining(r *request) (string, error) {
	epochs, err := r.number("epochs")
	if err != nil {
		return "", err
	}
	req := &assayv1.TrainRequest{Kind: r.text("kind"), Name: r.text("name"), Task: r.text("task"), Epochs: int32(epochs), Seed: 1}
	task, _ := tasks.Of(req) // the gateway refuses an unknown one
	req.Score = r.text("score") != "" && task.ScoresGraph
	return toJob(r.api.SubmitTraining(r.ctx, req))
}
