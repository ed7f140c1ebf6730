package evaluate

import (
	"gonum.org/v1/gonum/stat/distuv"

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
	tosses := distuv.Binomial{N: float64(m.OnlyARight + m.OnlyBRight), P: 0.5}
	m.PValue = min(2*tosses.CDF(float64(min(m.OnlyARight, m.OnlyBRight))), 1)
	return m
}
