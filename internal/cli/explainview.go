package cli

import (
	"fmt"
	"io"

	"github.com/assay-btc/assay/internal/summary"
	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/explainer/explain"
)

// shownValues is how many of the largest people get.
const shownValues = 12

func showAccount(w io.Writer, why *assayv1.Explanation) {
	fmt.Fprintln(w, words.Plain(why.GetId()))
	for _, sentence := range why.GetAccount() {
		fmt.Fprintln(w, " ", words.Plain(sentence))
	}
	fmt.Fprintln(w)
}

func showExplanation(w io.Writer, why *assayv1.Explanation) {
	showAccount(w, why)
	f, e := why.GetFeatures(), why.GetEdges()
	fmt.Fprintln(w, "ADDS\tFEATURE\tITS VALUE")
	showValues(w, f.GetBase(), f.GetValues(), func(v *assayv1.FeatureValue) string {
		return words.Plain(v.GetName()) + "\t" + explain.Number(v.FeatureValue)
	})
	fmt.Fprintln(w, summary.Quality(f.GetMethod(), f.GetSamplingError(), f.FidelityPlus, f.FidelityMinus))
	if len(e.GetValues()) > 0 {
		fmt.Fprintln(w, "\nADDS\tEDGE FROM\tTO")
		showValues(w, e.GetBase(), e.GetValues(), func(v *assayv1.EdgeValue) string { return words.Plain(v.GetFrom()) + "\t" + words.Plain(v.GetTo()) })
		fmt.Fprintln(w, summary.Quality(e.GetMethod(), e.GetSamplingError(), e.FidelityPlus, e.FidelityMinus))
	}
}

func showValues[V interface{ GetValue() float64 }](w io.Writer, base float64, values []V, name func(V) string) {
	fmt.Fprintf(w, " %.4f\tthe base\t\n", base)
	rest := 0.0
	for i, v := range values {
		if i < shownValues {
			fmt.Fprintf(w, "%s\t%s\n", explain.Adds(v.GetValue()), name(v))
		} else {
			rest += v.GetValue()
		}
	}
	if len(values) > shownValues {
		fmt.Fprintf(w, "%s\t%s\t\n", explain.Adds(rest), words.Counted(len(values)-shownValues, "other"))
	}
}

func showSummary(w io.Writer, s *assayv1.ModelExplanation) {
	fmt.Fprintf(w, "What moves the scores of model %s, over %s:\n\nMEAN SIZE\tFEATURE\tIS\n", s.GetModel(), words.Counted(s.GetRows(), "test row"))
	for _, f := range s.GetFeatures() {
		if len(f.GetPoints()) > 0 {
			fmt.Fprintf(w, "%.4f\t%s\t%s\n", f.GetImportance(), words.Plain(f.GetName()), words.Plain(f.GetDescription()))
		}
	}
}
