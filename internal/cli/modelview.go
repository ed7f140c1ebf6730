package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/assay-btc/assay/internal/summary"
	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/evaluate"
)

func (a *app) printModel(c call, name, plots string) error {
	m, err := c.GetModel(c.ctx, &assayv1.ModelRequest{Model: name})
	if err != nil {
		return err
	}
	if err := printer(a, a.showModel)(m); err != nil || plots == "" {
		return err
	}
	return a.draw(plots, evaluate.Figures(m.GetEvaluation()))
}

// shownInputs is how many of the most important ones people get.
const shownInputs = 8

func (a *app) showModel(w io.Writer, m *assayv1.Model) {
	data, e := m.GetData(), m.GetEvaluation()
	fmt.Fprintf(w, "Model\t%s, a %s for the %s task\n", summary.ModelName(m), m.GetKind(), m.GetTask())
	fmt.Fprintf(w, "Data\t%s\n", summary.Origin(data))
	fmt.Fprintf(w, "Trained\t%s, on %s with %s\n", words.When(m.GetCreated()), words.Counted(data.GetTrainRows(), "labelled row"), words.Counted(len(m.GetFeatures()), "feature"))
	fmt.Fprintf(w, "Tested\t%s, %s\n", words.Counted(data.GetTestRows(), "row"), m.GetTested())
	for _, t := range m.GetTrials() {
		fmt.Fprintf(w, "Tried\t%s: F1 %.3f\n", words.Plain(strings.TrimPrefix(fmt.Sprint(t.GetSettings()), "map")), t.GetF1())
	}
	for i, input := range m.GetImportance()[:min(len(m.GetImportance()), shownInputs)] {
		fmt.Fprintf(w, "%s\t%4.1f%%  %s\n", map[int]string{0: "Relies on"}[i], 100*input.GetShare(), input.GetName())
	}
	fmt.Fprintln(w)
	showParts(w, summary.Tested(m))
	showParts(w, summary.Certainty(m))
	showConfusion(w, e)
	for _, note := range m.GetNotes() {
		fmt.Fprintf(w, "Note: %s\n", words.Plain(note))
	}
	if m.GetScoring() != nil {
		a.showScoring(w, m)
	}
}

// maxConfusion is the most classes whose matrix fits a terminal.
const maxConfusion = 8

func showConfusion(w io.Writer, e *assayv1.Evaluation) {
	if fmt.Fprintln(w); len(e.GetClasses()) > maxConfusion {
		return
	}
	confusion := summary.Confusion(e)
	for _, row := range append([][]string{confusion.Head}, confusion.Rows...) {
		fmt.Fprintln(w, tabbed(row))
	}
	fmt.Fprintln(w)
}

func (a *app) showScoring(w io.Writer, m *assayv1.Model) {
	fmt.Fprintf(w, "%s:\n  %s\n", summary.Scoring(m), a.command("findings --kind score --model "+summary.ModelName(m)))
}

func showComparison(w io.Writer, c *assayv1.Comparison) {
	t := c.GetMcnemar()
	fmt.Fprintf(w, "Both were tested on %s.\n\n", words.Counted(c.GetRows(), "row"))
	showParts(w, summary.Metrics([]string{c.GetA(), c.GetB()}, c.GetMetricsA(), c.GetMetricsB()))
	fmt.Fprintf(w, "\nOnly %s is right on %s, and only %s on %s. McNemar's test gives p = %.3g:\n", c.GetA(), words.Count(t.GetOnlyARight()), c.GetB(), words.Count(t.GetOnlyBRight()), t.GetPValue())
	switch {
	case t.GetPValue() >= 0.05:
		fmt.Fprintln(w, "the difference could be chance.")
	case t.GetOnlyARight() > t.GetOnlyBRight():
		fmt.Fprintf(w, "%s errs less.\n", c.GetA())
	default:
		fmt.Fprintf(w, "%s errs less.\n", c.GetB())
	}
}
