package web

import (
	"math"
	"net/http"

	"github.com/assay-btc/assay/internal/chart"
	"github.com/assay-btc/assay/internal/summary"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/explainer/explain"
)

func (a *app) explainRoutes() {
	a.page("GET /explain/{model}/{id}", "explain", func(r *request) (page, error) {
		v, err := loadExplanation(r, false)
		p := modelsPage("Why this score", v)
		if v.Problem != "" {
			p.Status = http.StatusNotFound
		}
		return p, err
	})
	a.panel("GET /panel/explain/{model}/{id}", "explain-whole", func(r *request) (any, error) { return loadExplanation(r, true) })
	a.panel("GET /panel/models/{model}/drivers", "model-drivers", loadDrivers)
}

func loadExplanation(r *request, evenIfSlow bool) (v scoreView, err error) {
	v.ID = r.PathValue("id")
	if v.Model, err = loadModel(r, r.PathValue("model")); err == nil && (evenIfSlow || v.Model.QuickToExplain()) {
		v.Problem, err = unfit(v.explain(r))
	}
	return v, err
}

// explanation is the dot of the templates that show one.
type explanation struct{ *assayv1.Explanation }

func (e explanation) Figures() []chart.Figure { return explain.Figures(e.Explanation) }

func (e explanation) FeatureQuality() string {
	f := e.GetFeatures()
	return summary.Quality(f.GetMethod(), f.GetSamplingError(), f.FidelityPlus, f.FidelityMinus)
}

func (e explanation) EdgeQuality() string {
	f := e.GetEdges()
	return summary.Quality(f.GetMethod(), f.GetSamplingError(), f.FidelityPlus, f.FidelityMinus)
}

// push is what a feature adds to a score.
type push struct {
	Name, Description, Own, Adds string
	// Size is its share of the largest.
	Size   float64
	Raises bool
}

// Strongest gives up to n features, and none that adds nothing.
func (e explanation) Strongest(n int) (pushes []push) {
	values := e.GetFeatures().GetValues()
	for _, v := range values[:min(n, len(values))] {
		if v.GetValue() != 0 {
			pushes = append(pushes, push{
				v.GetName(), v.GetDescription(), explain.Number(v.FeatureValue), explain.Adds(v.GetValue()),
				math.Round(100*math.Abs(v.GetValue()/values[0].GetValue())) / 100, v.GetValue() > 0,
			})
		}
	}
	return pushes
}

type driversView struct {
	Rows     int64
	Features []*assayv1.FeatureSummary
	Figures  []chart.Figure
	Problem  string
}

func loadDrivers(r *request) (any, error) {
	s, err := r.api.ExplainModel(r.ctx, &assayv1.ExplainModelRequest{Model: r.PathValue("model")})
	if err != nil {
		problem, err := unfit(err)
		return driversView{Problem: problem}, err
	}
	v := driversView{Rows: s.GetRows(), Figures: explain.SummaryFigures(s)}
	for _, f := range s.GetFeatures() {
		if len(f.GetPoints()) > 0 {
			v.Features = append(v.Features, f)
		}
	}
	return v, nil
}
