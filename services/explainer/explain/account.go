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
	said = append(said, tell(f.GetValues(), "The score is", func(v *assayv1.FeatureValue) string {
		return fmt.Sprintf("%s, which is %s", v.GetDescription(), Number(v.FeatureValue))
	})...)
	if len(said) == 1 {
		said = append(said, "None of its own features moves the score much.")
	}
	switch n := int64(len(e.GetValues())); {
	case e.GetMethod() == noEdges:
	case n == 0:
		said = append(said, "No edge reaches it, so its own features decide.")
	default:
		said = append(said, fmt.Sprintf("Without the %s that %s it, it would score %.3f.", english.Plural(int(n), "edge", ""), english.PluralWord(int(n), "reaches", "reach"), e.GetBase()))
		said = append(said, tell(e.GetValues(), "Among the edges, it is", func(v *assayv1.EdgeValue) string {
			return fmt.Sprintf("%s, as %s %s", Short(v.GetFrom()), map[bool]string{true: "it pays", false: "it spends from"}[v.GetWithMoney()], Short(v.GetTo()))
		})...)
		if e.GetReachable() > n {
			said = append(said, fmt.Sprintf("It lies near a hub, so only %d of %s edges were weighed; the others count as always there.", n, humanize.Comma(e.GetReachable())))
		}
	}
	said = append(said, bounds...)
	if worst := max(f.GetSamplingError(), e.GetSamplingError()); worst >= toldFrom/10 {
		said = append(said, fmt.Sprintf("The values were sampled, and one may be off by about %.2g.", 2*worst))
	}
	return append(said, "This says what moved the model, not what the transaction's owner did.")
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

// Short abbreviates a txid.
func Short(id string) string {
	if len(id) <= 12 {
		return id
	}
	return id[:12] + "…"
}

// Number writes a feature's value for people.
func Number(value *float64) string {
	switch {
	case value == nil:
		return "unknown"
	case math.Abs(*value) >= 1000 && math.Abs(*value) < 1e18:
		return humanize.Comma(int64(math.Round(*value)))
	}
	return strconv.FormatFloat(*value, 'g', 4, 32)
}
