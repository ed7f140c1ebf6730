package web

import (
	"slices"

	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/assay-btc/assay/internal/rpc"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

func (a *app) scoreRoutes() {
	a.panel("GET /panel/score/{txid}", "score-panel", loadScore)
	a.panel("GET /panel/models/{model}/top", "model-top", loadTopScores)
}

// scoreView is a model's score of a row, with as much as is known of it so far.
type scoreView struct {
	Model modelView
	ID    string
	Score *float64
	Why   *explanation
	// Problem is why this model cannot score or explain the row.
	Problem string
}

func (v scoreView) Flagged() bool { return *v.Score >= 0.5 }

func (v *scoreView) explain(r *request) error {
	why, err := r.api.Explain(r.ctx, &assayv1.ExplainRequest{Model: v.Model.ID(), Id: v.ID})
	if err == nil {
		v.Why, v.Score = &explanation{why}, &why.Prediction
	}
	return err
}

func (v *scoreView) predict(r *request) error {
	answer, err := r.api.Predict(r.ctx, &assayv1.PredictRequest{Model: v.Model.ID(), Ids: []string{v.ID}})
	if len(answer.GetPredictions()) > 0 {
		v.Score = &answer.Predictions[0].Score
	} else if err == nil {
		v.Problem = "this transaction is not among the rows that model " + v.Model.ID() + " scores"
	}
	return err
}

// unfit sets apart a model that does not suit the graph or the row. That is an answer, and no failure of the panel.
func unfit(err error) (problem string, other error) {
	if code := status.Code(err); code == codes.FailedPrecondition || code == codes.NotFound {
		return rpc.Message(err), nil
	}
	return "", err
}

// loadScore does only what is quick, unless a button has asked for all.
func loadScore(r *request) (any, error) {
	v := scoreView{ID: r.PathValue("txid")}
	var err error
	if name := r.text("model"); name != "" {
		v.Model, err = loadModel(r, name)
	} else {
		v.Model, err = defaultModel(r)
	}
	switch {
	case err != nil || v.Model.Model == nil:
	case v.Model.QuickToExplain() || r.text("explain") != "":
		err = v.explain(r)
	case v.Model.QuickToScore():
		err = v.predict(r)
	}
	if err != nil {
		v.Problem, err = unfit(err)
	}
	return v, err
}

func defaultModel(r *request) (modelView, error) {
	all, err := listModels(r)
	if err != nil || len(all) == 0 {
		return modelView{}, err
	}
	s, err := r.api.GetStatus(r.ctx, &assayv1.GetStatusRequest{})
	return bestModel(all, s), err
}

// bestModel is the one that last scored the graph, or else the newest that could, or none. A model of another
// network, such as the demo's on mainnet, counts only if someone has scored this very graph with it.
func bestModel(newestFirst []modelView, s *assayv1.Status) (best modelView) {
	for _, m := range newestFirst {
		fits := m.CanScore() && !m.GetRequest().GetShuffleLabels() &&
			(m.GetData().GetNetwork() == s.GetNetwork() || m.GetScoring() != nil && m.GetScoring().GetDigest() == s.GetDigest())
		if fits && (best.Model == nil || m.GetScoring().GetTime() > best.GetScoring().GetTime()) {
			best = m
		}
	}
	return best
}

const topScoresShown = 10

type topScores struct {
	Scores []scoreView
	pager
}

func loadTopScores(r *request) (any, error) {
	m, err := loadModel(r, r.PathValue("model"))
	if err != nil {
		return nil, err
	}
	list, err := r.api.ListFindings(r.ctx, &assayv1.ListFindingsRequest{Kind: "score", Model: m.ID(), Limit: topScoresShown, Page: r.text("page")})
	if err != nil {
		return nil, err
	}
	top := topScores{pager: r.pager("page", list.GetNextPage())}
	for _, f := range list.GetFindings() {
		top.Scores = append(top.Scores, scoreView{Model: m, ID: f.GetTxids()[0], Score: &f.GetEvidence().GetScore().Score})
	}
	if m.QuickToExplain() {
		return top, explainEach(r, top.Scores)
	}
	return top, addStored(r, m, top.Scores)
}

func explainEach(r *request, scores []scoreView) error {
	var group errgroup.Group
	for i := range scores {
		group.Go(func() (err error) {
			scores[i].Problem, err = unfit(scores[i].explain(r))
			return err
		})
	}
	return group.Wait()
}

// addStored gives scores the explanations that a job has made for them.
func addStored(r *request, m modelView, scores []scoreView) error {
	for req, left := (&assayv1.ListExplanationsRequest{Model: m.ID()}), len(scores); left > 0; {
		stored, err := r.api.ListExplanations(r.ctx, req)
		for _, why := range stored.GetExplanations() {
			if i := slices.IndexFunc(scores, func(v scoreView) bool { return v.ID == why.GetId() }); i >= 0 {
				scores[i].Why = &explanation{why}
				left--
			}
		}
		if err != nil || stored.NextRank == nil {
			return err
		}
		req.Rank = stored.GetNextRank()
	}
	return nil
}
