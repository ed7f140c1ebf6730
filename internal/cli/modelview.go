package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/evaluate"
)

func modelName(m *assayv1.Model) string { return fmt.Sprintf("%s@%d", m.GetName(), m.GetVersion()) }

func figure(value *float64) string {
	if value == nil {
		return "-"
	}
	return fmt.Sprintf("%.3f", *value)
}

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
	fmt.Fprintf(w, "Model\t%s, a %s for the %s task\n", modelName(m), m.GetKind(), m.GetTask())
	switch {
	case data.Files != nil:
		fmt.Fprintf(w, "Data\tElliptic's files, %.12s\n", data.GetFiles())
	case data.LabelsVersion == nil:
		fmt.Fprintf(w, "Data\t%s up to height %d, rule-labelled\n", data.GetNetwork(), data.GetHeight())
	default:
		fmt.Fprintf(w, "Data\t%s up to height %d, with labels %s\n", data.GetNetwork(), data.GetHeight(), data.GetLabelsVersion())
	}
	fmt.Fprintf(w, "Trained\t%s, on %s with %s\n", words.When(m.GetCreated()), words.Counted(data.GetTrainRows(), "labelled row"), words.Counted(len(m.GetFeatures()), "feature"))
	fmt.Fprintf(w, "Tested\t%s, %s\n", words.Counted(data.GetTestRows(), "row"), m.GetTested())
	for _, t := range m.GetTrials() {
		fmt.Fprintf(w, "Tried\t%s: F1 %.3f\n", words.Plain(strings.TrimPrefix(fmt.Sprint(t.GetSettings()), "map")), t.GetF1())
	}
	for i, input := range m.GetImportance()[:min(len(m.GetImportance()), shownInputs)] {
		fmt.Fprintf(w, "%s\t%4.1f%%  %s\n", map[int]string{0: "Relies on"}[i], 100*input.GetShare(), input.GetName())
	}
	showMetrics(w, []string{"This model", "One answer for all"}, m.GetMetrics(), e.GetBaseline())
	if low := m.GetMetrics().F1Low; low != nil {
		of := "F1"
		if len(m.GetClasses()) > 2 {
			of = "macro F1"
		}
		fmt.Fprintf(w, "With 95%% confidence the %s is from %s to %s.\n", of, figure(low), figure(m.GetMetrics().F1High))
	}
	showAnswers(w, m)
	showConfusion(w, e)
	for _, note := range m.GetNotes() {
		fmt.Fprintf(w, "Note: %s\n", words.Plain(note))
	}
	if m.GetScoring() != nil {
		a.showScoring(w, m)
	}
}

func showAnswers(w io.Writer, m *assayv1.Model) {
	a := m.GetAnswers()
	if a == nil {
		return
	}
	fmt.Fprintf(w, "Those figures take the likeliest class. %d of the %d classes have test rows.\n", a.GetClassesTested(), len(m.GetClasses()))
	fmt.Fprintf(w, "Below a confidence of %.2g it answers \"unknown\": for %s of the test rows, and %s of unlabelled addresses.\n",
		a.GetMinConfidence(), words.Percent(a.GetUnknownShare()), words.Percent(a.GetUnlabelledUnknownShare()))
	fmt.Fprintf(w, "Its other answers have an accuracy of %s. The confidence is off by %.3f on average.\n", figure(a.Accuracy), a.GetCalibrationError())
}

func showMetrics(w io.Writer, names []string, all ...*assayv1.Metrics) {
	fmt.Fprintln(w, "\n\tF1\tPRECISION\tRECALL\tMACRO F1\tROC AUC\tPR AUC\tACCURACY")
	for i, m := range all {
		fmt.Fprint(w, names[i])
		for _, value := range []*float64{m.IllicitF1, m.Precision, m.Recall, m.MacroF1, m.RocAuc, m.PrAuc, m.Accuracy} {
			fmt.Fprint(w, "\t", figure(value))
		}
		fmt.Fprintln(w)
	}
}

// maxConfusion is the most classes whose matrix fits a terminal.
const maxConfusion = 8

func showConfusion(w io.Writer, e *assayv1.Evaluation) {
	if fmt.Fprintln(w); len(e.GetClasses()) > maxConfusion {
		return
	}
	for _, class := range e.GetClasses() {
		fmt.Fprint(w, "\tpredicted ", words.Plain(class.GetName()))
	}
	for i, row := range e.GetConfusion() {
		fmt.Fprint(w, "\nlabelled ", words.Plain(e.GetClasses()[i].GetName()))
		for _, n := range row.GetPredicted() {
			fmt.Fprint(w, "\t", words.Count(n))
		}
	}
	fmt.Fprint(w, "\n\n")
}

func (a *app) showScoring(w io.Writer, m *assayv1.Model) {
	s := m.GetScoring()
	fmt.Fprintf(w, "Model %s flags %s of %s (%s) up to height %d. The top %s are findings:\n  %s\n", modelName(m), words.Count(s.GetFlagged()),
		words.Counted(s.GetTransactions(), "transaction"), words.Percent(float64(s.GetFlagged())/float64(s.GetTransactions())), s.GetHeight(), words.Count(s.GetKept()),
		a.command("findings --kind score --model "+modelName(m)))
}

func showComparison(w io.Writer, c *assayv1.Comparison) {
	t := c.GetMcnemar()
	fmt.Fprintf(w, "Both were tested on %s.\n", words.Counted(c.GetRows(), "row"))
	showMetrics(w, []string{c.GetA(), c.GetB()}, c.GetMetricsA(), c.GetMetricsB())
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
