package evaluate

import (
	"fmt"
	"math"
	"slices"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/dataset"
)

// positive is the class that the figures are about when there are two.
const positive = dataset.Illicit

// Score compares rows' classes with their probabilities, which have a column for
// each class. It skips unlabelled rows. Steps may be nil.
func Score(y []int32, p dataset.Matrix, classes []string, steps []int32) *assayv1.Evaluation {
	if rows := dataset.Labelled(y); len(rows) < len(y) {
		y, p, steps = dataset.Pick(y, rows), p.Take(rows), dataset.Pick(steps, rows)
	}
	e := &assayv1.Evaluation{Rows: int64(len(y))}
	predicted, all := Predicted(p), make(outcomes, len(classes))
	for range classes {
		e.Confusion = append(e.Confusion, &assayv1.ConfusionRow{Predicted: make([]int64, len(classes))})
	}
	for row, class := range y {
		e.Confusion[class].Predicted[predicted[row]]++
		all.add(class, predicted[row])
	}
	for c, name := range classes {
		figures, r := all[c].figures(), rank(y, p, int32(c))
		figures.Name, figures.RocAuc, figures.PrAuc = name, r.rocArea(), r.averagePrecision()
		e.Classes = append(e.Classes, figures)
		if len(classes) == 2 && c == positive {
			e.Roc, e.Pr = r.curves()
		}
	}
	e.Metrics, e.Baseline, e.Steps = summary(e.Classes), all.baseline(), byStep(y, predicted, len(classes), steps)
	e.Metrics.Accuracy = all.accuracy()
	if slices.ContainsFunc(p.Data, func(v float32) bool { return math.IsNaN(float64(v)) }) {
		e.Notes = append(e.Notes, "Some of the model's scores are not numbers. They count as the lowest.")
	}
	if f1, trivial := headline(e.Metrics), headline(e.Baseline); f1 != nil && trivial != nil && *f1 <= *trivial {
		e.Notes = append(e.Notes, fmt.Sprintf("The model's F1 of %.3f is no better than the %.3f of giving every row the same class.", *f1, *trivial))
	}
	return e
}

// Predicted is each row's most probable class, or the first of those that tie.
func Predicted(p dataset.Matrix) []int32 {
	predicted := make([]int32, p.Rows)
	for row := range predicted {
		most := float32(math.Inf(-1))
		for c, v := range p.Row(row) {
			if v > most {
				predicted[row], most = int32(c), v
			}
		}
	}
	return predicted
}

// headline is the F1 that a model is judged by.
func headline(m *assayv1.Metrics) *float64 {
	if m.IllicitF1 != nil {
		return m.IllicitF1
	}
	return m.MacroF1
}

// summary is every metric but accuracy.
func summary(classes []*assayv1.ClassMetrics) *assayv1.Metrics {
	macro := meanOf(classes, (*assayv1.ClassMetrics).GetF1)
	if len(classes) == 2 {
		c := classes[positive]
		return &assayv1.Metrics{IllicitF1: c.F1, Precision: c.Precision, Recall: c.Recall, MacroF1: macro, RocAuc: c.RocAuc, PrAuc: c.PrAuc, F1Low: c.F1Low, F1High: c.F1High}
	}
	ranked := slices.DeleteFunc(slices.Clone(classes), func(c *assayv1.ClassMetrics) bool { return c.RocAuc == nil })
	return &assayv1.Metrics{
		MacroF1:   macro,
		Precision: meanOf(classes, (*assayv1.ClassMetrics).GetPrecision), Recall: meanOf(classes, (*assayv1.ClassMetrics).GetRecall),
		RocAuc: meanOf(ranked, (*assayv1.ClassMetrics).GetRocAuc), PrAuc: meanOf(ranked, (*assayv1.ClassMetrics).GetPrAuc),
		F1Low: meanOf(classes, (*assayv1.ClassMetrics).GetF1Low), F1High: meanOf(classes, (*assayv1.ClassMetrics).GetF1High),
	}
}

// meanOf averages a figure over the classes that occur or are predicted.
func meanOf(classes []*assayv1.ClassMetrics, figure func(*assayv1.ClassMetrics) float64) *float64 {
	var sum, n float64
	for _, c := range classes {
		if c.F1 != nil {
			sum, n = sum+figure(c), n+1
		}
	}
	return ratio(sum, n)
}

// ratio is nil where it is undefined.
func ratio(a, b float64) *float64 {
	if b == 0 {
		return nil
	}
	return new(a / b)
}

// Scored is the class whose probability is a row's score: the second of two, or else the likeliest.
func Scored(p dataset.Matrix, row int) int {
	if p.Cols == 2 {
		return 1
	}
	return int(Predicted(p.Slice(row, row+1))[0])
}
