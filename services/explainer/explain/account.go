package explain

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

const (
	// An account names up to toldValues each way, of at least toldFrom.
	toldValues = 3
	toldFrom   = 0.005
)

func account(why *assayv1.Explanation, bounds []string) []string {
	f, e := why.GetFeatures(), why.GetEdges()
	said := []string{fmt.Sprintf("Model %s scores %s at %.3f for %s. With typical features it would score %.3f.",
		why.GetModel(), Short(why.GetId()), why.GetPrediction(), why.GetClassExplained(), f.GetBase())}
	said = append(said, tell(f.GetValues(), "The score is", featurePhrase)...)
	if len(said) == 1 {
		said = append(said, "None of its own features moves the score much.")
	}
	if e.GetMethod() != noEdges {
		said = append(said, tellEdges(why.GetId(), e)...)
	}
	said = append(said, bounds...)
	if worst := max(f.GetSamplingError(), e.GetSamplingError()); worst >= toldFrom/10 {
		said = append(said, fmt.Sprintf("The values were sampled, and one may be off by about %.2g.", 2*worst))
	}
	return said
}

// caveats end an account.
func (s *subject) caveats() (said []string) {
	if s.unknown {
		said = append(said, fmt.Sprintf("No class reaches a confidence of %.2g, so the model answers %q.", s.Fitted.GetMinConfidence(), assayv1.Unknown))
	}
	if ofAddresses(s.Loaded) {
		return append(said, "This is a prediction, not a label: it says what moved the model, not who holds the address.")
	}
	return append(said, "This says what moved the model, not what the transaction's owner did.")
}

func featurePhrase(v *assayv1.FeatureValue) string {
	what := v.GetDescription()
	switch {
	case strings.HasPrefix(what, "whether ") && v.FeatureValue != nil:
		return what + map[bool]string{true: ": yes", false: ": no"}[v.GetFeatureValue() != 0]
	case what != v.GetName() && !strings.HasPrefix(what, "the ") && !strings.HasPrefix(what, "its ") && !strings.HasPrefix(what, "whether "):
		what = "the " + what
	}
	return what + ", which is " + Number(v.FeatureValue)
}

func tellEdges(id string, e *assayv1.EdgeAttribution) []string {
	n := len(e.GetValues())
	if n == 0 {
		return []string{"The model follows no edge to it, so its own features decide."}
	}
	without := fmt.Sprintf("Without the %s that %s it, it would score %.3f.", english.Plural(n, "edge", ""), english.PluralWord(n, "reaches", "reach"), e.GetBase())
	if e.GetReachable() > int64(n) {
		without = fmt.Sprintf("It lies near a hub, so only %d of the %s edges that reach it were weighed. Without those it would score %.3f.", n, humanize.Comma(e.GetReachable()), e.GetBase())
	}
	told := tell(e.GetValues(), "Among the edges, it is", func(v *assayv1.EdgeValue) string {
		to := Short(v.GetTo())
		if v.GetTo() == id {
			to = "it"
		}
		return fmt.Sprintf("%s, which %s %s", Short(v.GetFrom()), map[bool]string{true: "pays", false: "spends from"}[v.GetWithMoney()], to)
	})
	if told == nil {
		told = []string{"No one edge moves the score much."}
	}
	return append([]string{without}, told...)
}

// tell gives a sentence for what raises the score, and one for what lowers it.
func tell[V interface{ GetValue() float64 }](values []V, start string, phrase func(V) string) (said []string) {
	for _, way := range []struct {
		verb string
		sign float64
	}{{"raised", 1}, {"lowered", -1}} {
		var parts []string
		for _, v := range values {
			if v.GetValue()*way.sign >= toldFrom && len(parts) < toldValues {
				parts = append(parts, fmt.Sprintf("%s (%+.3f)", phrase(v), v.GetValue()))
			}
		}
		if parts != nil {
			said = append(said, fmt.Sprintf("%s %s most by %s.", start, way.verb, strings.Join(parts, "; by ")))
		}
	}
	return said
}

// Short abbreviates a txid or an address.
func Short(id string) string {
	if len(id) <= 12 {
		return id
	}
	return id[:12] + "…"
}

// Number writes a feature's value for people. Features are float32, which has not every whole number above 2^24.
func Number(value *float64) string {
	switch {
	case value == nil:
		return "unknown"
	case math.Abs(*value) >= 1<<24 && math.Abs(*value) < 1e18:
		unit := math.Pow10(int(math.Log10(math.Abs(*value))) - 3)
		return "about " + humanize.Comma(int64(math.Round(*value/unit))*int64(unit))
	case math.Abs(*value) >= 1000 && math.Abs(*value) < 1e18:
		return humanize.Comma(int64(math.Round(*value)))
	}
	return strconv.FormatFloat(*value, 'g', 4, 32)
}

// Adds writes what something adds to a score, with four decimals, or with as many as its first digit needs.
func Adds(value float64) string {
	for decimals := 4; decimals <= 9; decimals++ {
		if text := fmt.Sprintf("%+.*f", decimals, value); strings.ContainsAny(text, "123456789") {
			return text
		}
	}
	return " 0.0000"
}
