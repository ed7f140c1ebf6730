package evaluate

import (
	"math"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// outcome counts the rows that have a class, that were given it, and both.
type outcome struct{ rows, given, right float64 }

// outcomes has one for each class.
type outcomes []outcome

func (all outcomes) add(class, predicted int32) {
	all[class].rows++
	all[predicted].given++
	if class == predicted {
		all[class].right++
	}
}

func (o outcome) figures() *assayv1.ClassMetrics {
	c := &assayv1.ClassMetrics{Rows: int64(o.rows), Precision: ratio(o.right, o.given), Recall: ratio(o.right, o.rows), F1: ratio(2*o.right, o.rows+o.given)}
	if c.F1 != nil {
		// F1 is 2J/(1+J), where J is a proportion: the share that is right of the
		// rows that have the class or were given it.
		low, high := wilson(o.right, o.rows+o.given-o.right)
		c.F1Low, c.F1High = ratio(2*low, 1+low), ratio(2*high, 1+high)
	}
	return c
}

// wilson is a 95% interval for the proportion k/n.
func wilson(k, n float64) (low, high float64) {
	const z = 1.959963984540054
	middle, half := (k+z*z/2)/(n+z*z), z*math.Sqrt(k*(n-k)/n+z*z/4)/(n+z*z)
	return min(max(middle-half, 0), k/n), max(min(middle+half, 1), k/n)
}

func (all outcomes) sum() (sum outcome) {
	for _, o := range all {
		sum = outcome{sum.rows + o.rows, sum.given + o.given, sum.right + o.right}
	}
	return sum
}

func (all outcomes) accuracy() *float64 { return ratio(all.sum().right, all.sum().rows) }

// always gives the metrics of answering one class for each of the same rows.
func (all outcomes) always(class int) *assayv1.Metrics {
	n, classes := all.sum().rows, make([]*assayv1.ClassMetrics, len(all))
	for c, o := range all {
		o.given, o.right = 0, 0
		if c == class {
			o.given, o.right = n, o.rows
		}
		classes[c] = o.figures()
		if o.rows > 0 && o.rows < n {
			classes[c].RocAuc, classes[c].PrAuc = new(0.5), ratio(o.rows, n)
		}
	}
	m := summary(classes)
	m.Accuracy, m.F1Low, m.F1High = ratio(all[class].rows, n), nil, nil
	return m
}

// baseline always answers the commonest class, except that the positive class's
// own figures are those of always answering it.
func (all outcomes) baseline() *assayv1.Metrics {
	commonest := 0
	for c, o := range all {
		if o.rows > all[commonest].rows {
			commonest = c
		}
	}
	m := all.always(commonest)
	if len(all) == 2 {
		flagged := all.always(positive)
		m.IllicitF1, m.Precision, m.Recall = flagged.IllicitF1, flagged.Precision, flagged.Recall
	}
	return m
}
