package outliers

import (
	"strings"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/tabular"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/unsupervised"
)

func float(name string, at func(row int) float64) tabular.Column {
	return tabular.Float(name, func(row int) (float64, bool) { return at(row), true })
}

func outlierTable(all []*assayv1.Outlier, r *ranking) tabular.Table {
	t := tabular.Table{Name: "outliers", Rows: len(all), Columns: []tabular.Column{
		tabular.Int("rank", func(i int) int32 { return all[i].GetRank() }),
		tabular.Text("txid", func(i int) string { return all[i].GetTxid() }),
		tabular.Int("height", func(i int) int64 { return all[i].GetHeight() }),
		tabular.Text("sender", func(i int) string { return all[i].GetSender() }),
		tabular.Text("recipient", func(i int) string { return all[i].GetRecipient() }),
		float("distance", func(i int) float64 { return all[i].GetDistance() }),
		tabular.Text("reasons", func(i int) string {
			return strings.Join(graph.Column(all[i].GetOddColumns(), func(c **assayv1.OddColumn) string { return (*c).GetReason() }), "; ")
		}),
	}}
	values := graph.Column(r.best, func(c *candidate) []float64 { return r.values(nil, &c.payment) })
	for n, c := range r.columns {
		t.Columns = append(t.Columns, float(c.name, func(i int) float64 { return values[i][n] }))
	}
	return t
}

func qualityTable(all []*assayv1.ClusterQuality) tabular.Table {
	return tabular.Table{Name: "quality", Rows: len(all), Columns: []tabular.Column{
		tabular.Text("method", func(i int) string { return all[i].GetMethod() }),
		tabular.Int("k", func(i int) int32 { return all[i].GetK() }),
		tabular.Int("centres", func(i int) int32 { return all[i].GetCentres() }),
		float("mean_distance", func(i int) float64 { return all[i].GetMeanDistance() }),
		tabular.Float("roc_auc", func(i int) (float64, bool) { return all[i].GetRocAuc(), all[i].RocAuc != nil }),
	}}
}

func componentTable(pca *unsupervised.PCA, columns []column) tabular.Table {
	t := tabular.Table{Name: "components", Rows: pca.Axes.Len(), Columns: []tabular.Column{
		tabular.Int("component", func(i int) int { return i + 1 }),
		float("variance", func(i int) float64 { return pca.Variances[i] }),
	}}
	for n, c := range columns {
		t.Columns = append(t.Columns, float(c.name, func(i int) float64 { return pca.Axes.Row(i)[n] }))
	}
	return t
}
