package outliers

import (
	"fmt"
	"slices"

	"github.com/assay-btc/assay/internal/chart"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/unsupervised"
)

const (
	drawnRows = 1500
	// coloured is the most clusters that have a colour of their own.
	coloured = 6
)

func figures(result *assayv1.OutlierStudy, s *space, centres, odd unsupervised.Points) []chart.Figure {
	all := []chart.Figure{
		varianceFigure(s), clusterFigure(s, centres), outlierFigure(s, centres, odd),
		qualityFigure(result, "compactness", "Compactness against k", chart.Axis{Label: "Mean distance from the nearest centre"}, (*assayv1.ClusterQuality).GetMeanDistance),
	}
	if result.GetQuality()[0].RocAuc != nil {
		f := qualityFigure(result, "auc", "Illicit payments told by their distance", chart.Axis{Label: "ROC AUC", Max: 1}, (*assayv1.ClusterQuality).GetRocAuc)
		lines := f.Marks.(chart.Lines)
		f.Marks = slices.Concat(lines, chart.Lines{{Name: "chance", X: []float64{1, slices.Max(lines[0].X)}, Y: []float64{0.5, 0.5}, Muted: true}})
		all = append(all, f)
	}
	return all
}

func qualityFigure(result *assayv1.OutlierStudy, name, title string, y chart.Axis, value func(*assayv1.ClusterQuality) float64) chart.Figure {
	lines := make(chart.Lines, len(methods))
	for _, q := range result.GetQuality() {
		line := &lines[slices.Index(methods, q.GetMethod())]
		line.Name, line.X, line.Y = q.GetMethod(), append(line.X, float64(q.GetK())), append(line.Y, value(q))
	}
	return chart.Figure{Name: name, Title: title, X: chart.Axis{Label: "Clusters (k)", Whole: true}, Y: y, Marks: lines}
}

func varianceFigure(s *space) chart.Figure {
	var line chart.Series
	for n := range len(s.pca.Variances) + 1 {
		line.X, line.Y = append(line.X, float64(n)), append(line.Y, s.pca.Share(n))
	}
	kept := float64(s.projected.Width)
	return chart.Figure{
		Name: "variance", Title: "Variance in the principal components", X: chart.Axis{Label: "Components", Whole: true}, Y: chart.Axis{Label: "Share of the variance", Max: 1},
		Marks: chart.Lines{line, {Name: "clustered", X: []float64{kept, kept}, Y: []float64{0, 1}, Muted: true}},
	}
}

func componentAxis(s *space, n int) chart.Axis {
	return chart.Axis{Label: fmt.Sprintf("Component %d (%.0f%% of the variance)", n, 100*(s.pca.Share(n)-s.pca.Share(n-1)))}
}

func clusterFigure(s *space, centres unsupervised.Points) chart.Figure {
	marks, points := make(chart.Scatter, centres.Len()), s.pca.Project(s.rows.First(drawnRows), 2)
	for i := range points.Len() {
		nearest, _ := centres.Nearest(s.rows.Row(i))
		to := &marks[nearest]
		to.X, to.Y = append(to.X, points.Row(i)[0]), append(to.Y, points.Row(i)[1])
	}
	slices.SortStableFunc(marks, func(a, b chart.Series) int { return len(b.X) - len(a.X) })
	rest := chart.Series{Name: "smaller ones", Muted: true}
	for i := range marks {
		if marks[i].Name = fmt.Sprint("cluster ", i+1); i >= coloured {
			rest.X, rest.Y = append(rest.X, marks[i].X...), append(rest.Y, marks[i].Y...)
		}
	}
	if len(marks) > coloured {
		marks = append(marks[:coloured], rest)
	}
	return chart.Figure{Name: "clusters", Title: "Sampled payments by cluster", X: componentAxis(s, 1), Y: componentAxis(s, 2), Marks: marks}
}

// outlierFigure has the distance as an axis, since two components seldom show why a payment is odd.
func outlierFigure(s *space, centres, odd unsupervised.Points) chart.Figure {
	some := s.rows.First(drawnRows)
	return chart.Figure{
		Name: "outliers", Title: "Outliers among the payments", X: componentAxis(s, 1), Y: chart.Axis{Label: "Distance from the nearest centre"},
		Marks: chart.Scatter{
			{Name: "sample", X: s.pca.Project(some, 1).Values, Y: distances(some, centres), Muted: true},
			{Name: "outliers", X: s.pca.Project(odd, 1).Values, Y: distances(odd, centres)},
		},
	}
}
