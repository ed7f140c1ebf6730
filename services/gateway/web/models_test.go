package web

import (
	"encoding/base64"
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/internal/summary"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/explainer/explain"
	"github.com/assay-btc/assay/services/trainer/evaluate"
)

func TestAModelsNamesStayText(t *testing.T) {
	const name = "\"><script>x</script>\u202e"
	tested := &assayv1.Evaluation{
		Rows: 2, Metrics: new(assayv1.Metrics), Baseline: new(assayv1.Metrics),
		Classes:   []*assayv1.ClassMetrics{{Name: name, Rows: 1}, {Name: "b", Rows: 1}},
		Confusion: []*assayv1.ConfusionRow{{Predicted: []int64{1, 0}}, {Predicted: []int64{0, 1}}},
	}
	m := modelView{Analyst: true, Model: &assayv1.Model{
		Name: name, Kind: name, Task: name, Tested: name, Notes: []string{name}, Evaluation: tested, Metrics: tested.GetMetrics(), Data: &assayv1.Origin{Source: name},
		Request: &assayv1.TrainRequest{Task: "illicit"}, Scoring: &assayv1.Scoring{Transactions: 1}, Trials: []*assayv1.Trial{{Settings: map[string]string{name: name}}},
	}}
	score := scoreView{Model: m, ID: "00", Score: new(0.5), Why: &explanation{&assayv1.Explanation{
		Model: name, ClassExplained: name, Account: []string{name},
		Features: &assayv1.FeatureAttribution{Values: []*assayv1.FeatureValue{{Name: name, Description: name, Value: 0.1}}},
	}}}
	drivers := &assayv1.ModelExplanation{Model: name, Features: []*assayv1.FeatureSummary{{Name: name, Description: name, Importance: 1, Points: []*assayv1.FeaturePoint{{Value: 1}}}}}
	for template, data := range map[string]any{
		"models": map[string]any{"Models": []modelView{m}}, "model": m, "score-panel": score, "explain": score,
		"model-drivers": driversView{Features: drivers.GetFeatures(), Figures: explain.SummaryFigures(drivers)},
		"model-figures": evaluate.Figures(tested), "summary-part": summary.Confusion(tested),
	} {
		var page strings.Builder
		require.NoError(t, templates().ExecuteTemplate(&page, template, data))
		all := page.String()
		for _, image := range regexp.MustCompile(`base64,([^"]+)`).FindAllStringSubmatch(all, -1) {
			svg, err := base64.StdEncoding.DecodeString(html.UnescapeString(image[1]))
			require.NoError(t, err)
			all += string(svg)
		}
		require.NotContains(t, all, "<script", template)
		require.Contains(t, all, "&lt;script&gt;", template)
		require.NotContains(t, regexp.MustCompile(`alt="[^"]*"`).ReplaceAllString(page.String(), ""), "\u202e", template)
	}
}

func TestWhichModelScoresAPage(t *testing.T) {
	model := func(name, task, network string, scoring *assayv1.Scoring) modelView {
		return modelView{Model: &assayv1.Model{Name: name, Request: &assayv1.TrainRequest{Task: task}, Data: &assayv1.Origin{Network: &network}, Scoring: scoring}}
	}
	var (
		addresses = model("addresses", "category", "mainnet", nil)
		control   = model("control", "illicit", "mainnet", nil)
		demo      = model("demo", "illicit", "regtest", &assayv1.Scoring{Time: 9, Digest: "other"})
		borrowed  = model("borrowed", "illicit", "regtest", &assayv1.Scoring{Time: 3, Digest: "this"})
		newest    = model("newest", "illicit", "mainnet", nil)
		older     = model("older", "illicit", "mainnet", nil)
		scored    = model("scored", "illicit", "mainnet", &assayv1.Scoring{Time: 2, Digest: "earlier"})
	)
	control.Request.ShuffleLabels = true
	for want, newestFirst := range map[string][]modelView{
		"": {addresses, control, demo}, "newest": {demo, newest, older}, "scored": {newest, scored, demo}, "borrowed": {scored, borrowed},
	} {
		require.Equal(t, want, bestModel(newestFirst, &assayv1.Status{Network: new("mainnet"), Digest: new("this")}).GetName())
	}
}

func TestAFormsListKeepsASettingsValuesTogether(t *testing.T) {
	require.Equal(t, []string{"a", "b", "c"}, listed(" a,b;\r\nc "))
	require.Equal(t, []string{"groups=local,hop", "top=3"}, listed("groups=local, hop,top=3"))
}
