package evaluate

import (
	"fmt"
	"math"

	"github.com/dustin/go-humanize"

	"github.com/assay-btc/assay/internal/chart"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// Figures are those of roc, pr, confusion, f1-per-step and tsne that an evaluation has the data for.
func Figures(e *assayv1.Evaluation) (figures []chart.Figure) {
	if e.GetRoc() != nil && e.GetPr() != nil {
		trivial := e.GetBaseline().GetPrAuc()
		figures = append(figures, chart.Figure{
			Name: "roc", Title: fmt.Sprintf("ROC curve: area %.3f", e.GetMetrics().GetRocAuc()),
			X: unitAxis("False-positive rate"), Y: unitAxis("True-positive rate"), Marks: besideChance(e.GetRoc(), 0, 1),
		}, chart.Figure{
			Name: "pr", Title: fmt.Sprintf("Precision and recall: average precision %.3f", e.GetMetrics().GetPrAuc()),
			X: unitAxis("Recall"), Y: unitAxis("Precision"), Marks: besideChance(e.GetPr(), trivial, trivial),
		})
	}
	if e.GetRows() > 0 {
		figures = append(figures, confusionFigure(e))
	}
	if len(e.GetSteps()) > 1 {
		figures = append(figures, stepsFigure(e))
	}
	if len(e.GetEmbedding()) > 0 {
		figures = append(figures, embeddingFigure(e))
	}
	return figures
}

// unitAxis has a little room at its ends, for lines that lie on them.
func unitAxis(label string) chart.Axis { return chart.Axis{Label: label, Min: -0.01, Max: 1.01} }

func besideChance(c *assayv1.Curve, left, right float64) chart.Lines {
	return chart.Lines{{Name: "model", X: c.GetX(), Y: c.GetY(), Smooth: true}, {Name: "chance", X: []float64{0, 1}, Y: []float64{left, right}, Muted: true}}
}

func confusionFigure(e *assayv1.Evaluation) chart.Figure {
	heat := chart.HeatMap{Max: 1, Text: func(row, column int) string { return humanize.Comma(e.GetConfusion()[row].GetPredicted()[column]) }}
	for c, class := range e.GetClasses() {
		var shares []float64
		for _, n := range e.GetConfusion()[c].GetPredicted() {
			shares = append(shares, float64(n)/float64(class.GetRows()))
		}
		heat.Rows, heat.Values = append(heat.Rows, class.GetName()), append(heat.Values, shares)
	}
	heat.Columns = heat.Rows
	return chart.Figure{
		Name: "confusion", Title: "Confusion matrix, shaded by share of the true class",
		X: chart.Axis{Label: "Predicted class"}, Y: chart.Axis{Label: "True class"}, Marks: heat,
	}
}

func stepsFigure(e *assayv1.Evaluation) chart.Figure {
	line, x, y := chart.Series{Name: "per step"}, "Time step", "Macro F1"
	if len(e.GetClasses()) == 2 {
		y = "F1 of " + e.GetClasses()[positive].GetName()
	}
	if first := e.GetSteps()[0]; first.GetLast() > first.GetFirst() {
		line.Name, x = "per bin", fmt.Sprintf("Time step, in bins of %s", humanize.Comma(int64(first.GetLast()-first.GetFirst()+1)))
	}
	for _, step := range e.GetSteps() {
		line.X, line.Y = append(line.X, (float64(step.GetFirst())+float64(step.GetLast()))/2), append(line.Y, orGap(step.F1))
	}
	overall := orGap(headline(e.GetMetrics()))
	return chart.Figure{
		Name: "f1-per-step", Title: "F1 over time", X: chart.Axis{Label: x, Whole: true}, Y: unitAxis(y),
		Marks: chart.Lines{line, {Name: "overall", X: []float64{line.X[0], line.X[len(line.X)-1]}, Y: []float64{overall, overall}, Muted: true}},
	}
}

func orGap(v *float64) float64 {
	if v == nil {
		return math.NaN()
	}
	return *v
}

func embeddingFigure(e *assayv1.Evaluation) chart.Figure {
	unlabelled := len(e.GetClasses())
	series := make(chart.Scatter, unlabelled+1)
	for _, row := range e.GetEmbedding() {
		s := &series[unlabelled]
		if c := int(row.GetClass()); c >= 0 && c < unlabelled {
			s = &series[c]
			s.Name = e.GetClasses()[c].GetName()
		} else {
			s.Name, s.Muted = "unlabelled", true
		}
		s.X, s.Y = append(s.X, row.GetX()), append(s.Y, row.GetY())
	}
	return chart.Figure{
		Name: "tsne", Title: fmt.Sprintf("t-SNE of %s rows", humanize.Comma(int64(len(e.GetEmbedding())))),
		X: chart.Axis{Bare: true}, Y: chart.Axis{Bare: true}, Marks: series,
	}
}
