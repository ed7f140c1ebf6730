package evaluate

import (
	"math"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/dataset"
)

// McNemar compares the classes that two models gave the same rows. It skips unlabelled ones.
func McNemar(y, a, b []int32) *assayv1.McNemar {
	m := new(assayv1.McNemar)
	for row, class := range y {
		switch {
		case class == dataset.Unlabelled:
		case a[row] == class && b[row] == class:
			m.BothRight++
		case a[row] == class:
			m.OnlyARight++
		case b[row] == class:
			m.OnlyBRight++
		default:
			m.BothWrong++
		}
	}
	// If neither is better, each row on which they differ is a fair coin's toss.
	n, tail := float64(m.OnlyARight+m.OnlyBRight), 0.0
	for k := range min(m.OnlyARight, m.OnlyBRight) + 1 {
		tail += math.Exp(logFactorial(n) - logFactorial(float64(k)) - logFactorial(n-float64(k)) - n*math.Ln2)
	}
	m.PValue = min(2*tail, 1)
	return m
}

func logFactorial(n float64) float64 {
	v, _ := math.Lgamma(n + 1)
	return v
}
