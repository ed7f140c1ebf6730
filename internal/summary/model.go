package summary

import (
	"fmt"

	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// ModelName is NAME@VERSION.
func ModelName(m *assayv1.Model) string { return fmt.Sprintf("%s@%d", m.GetName(), m.GetVersion()) }

// Origin says what a model learned from.
func Origin(data *assayv1.Origin) string {
	if data.VerdictsVersion != nil {
		return source(data) + ", and the verdicts' labels " + data.GetVerdictsVersion()
	}
	return source(data)
}

func source(data *assayv1.Origin) string {
	switch {
	case data.Files != nil:
		return fmt.Sprintf("Elliptic's files, %.12s", data.GetFiles())
	case data.LabelsVersion == nil:
		return fmt.Sprintf("%s up to height %d, rule-labelled", data.GetNetwork(), data.GetHeight())
	}
	return fmt.Sprintf("%s up to height %d, with labels %s", data.GetNetwork(), data.GetHeight(), data.GetLabelsVersion())
}

// Metrics has a row for each name.
func Metrics(names []string, all ...*assayv1.Metrics) Part {
	p := Part{Head: []string{"", "F1", "Precision", "Recall", "Macro F1", "ROC AUC", "PR AUC", "Accuracy"}}
	for i, m := range all {
		p.row(names[i], Figure(m.IllicitF1), Figure(m.Precision), Figure(m.Recall), Figure(m.MacroF1), Figure(m.RocAuc), Figure(m.PrAuc), Figure(m.Accuracy))
	}
	return p
}

// Tested sets a model's figures beside the baseline's.
func Tested(m *assayv1.Model) Part {
	return Metrics([]string{"This model", "One answer for all"}, m.GetMetrics(), m.GetEvaluation().GetBaseline())
}

// Certainty says how far those figures, and the model's own confidence, can be trusted.
func Certainty(m *assayv1.Model) (p Part) {
	if low := m.GetMetrics().F1Low; low != nil {
		of := "F1"
		if len(m.GetClasses()) > 2 {
			of = "macro F1"
		}
		p.say("With 95%% confidence the %s is from %s to %s.", of, Figure(low), Figure(m.GetMetrics().F1High))
	}
	if a := m.GetAnswers(); a != nil {
		p.say("Those figures take the likeliest class. %d of the %d classes have test rows.", a.GetClassesTested(), len(m.GetClasses()))
		p.say("Below a confidence of %.2g it answers \"unknown\": for %s of the test rows, and %s of unlabelled addresses.",
			a.GetMinConfidence(), words.Percent(a.GetUnknownShare()), words.Percent(a.GetUnlabelledUnknownShare()))
		p.say("Its other answers have an accuracy of %s. The confidence is off by %.3f on average.", Figure(a.Accuracy), a.GetCalibrationError())
	}
	return p
}

// Confusion has a row for each true class.
func Confusion(e *assayv1.Evaluation) Part {
	p := Part{Head: []string{""}}
	for i, row := range e.GetConfusion() {
		name := e.GetClasses()[i].GetName()
		cells := []string{"labelled " + name}
		for _, n := range row.GetPredicted() {
			cells = append(cells, words.Count(n))
		}
		p.Head, p.Rows = append(p.Head, "predicted "+name), append(p.Rows, cells)
	}
	return p
}

// Scoring says what a model found when it last scored the graph.
func Scoring(m *assayv1.Model) string {
	s := m.GetScoring()
	return fmt.Sprintf("Model %s flags %s of %s (%s) up to height %d. The top %s are findings", ModelName(m), words.Count(s.GetFlagged()),
		words.Counted(s.GetTransactions(), "transaction"), words.Percent(float64(s.GetFlagged())/float64(s.GetTransactions())), s.GetHeight(), words.Count(s.GetKept()))
}

// Quality says how far an explanation's values can be trusted.
func Quality(method string, samplingError float64, plus, minus *float64) string {
	return fmt.Sprintf("Method: %s; standard error at most %.2g. Without the top 10 the score moves by %s, and without the weakest 30%% by %s.",
		method, samplingError, Figure(plus), Figure(minus))
}
