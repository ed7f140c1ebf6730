package screen

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/script"
	"github.com/assay-btc/assay/internal/words"
)

// Facts is all that is known of a subject.
type Facts struct {
	// Invalid is why it is no address of this network, or no deposit.
	Invalid error
	// Own and Shared are its labels, and its entity's.
	Own, Shared []labels.Label
	// Result is nil if the graph does not have it. Covered says what the graph has.
	Result  *Result
	Covered string

	Partial, Stale, NoRiskLabels bool
	TipTime                      int64
}

// The verdicts.
const (
	Flagged      = "flagged"
	Inconclusive = "inconclusive"
	Clear        = "clear"
)

// Judgement is a risk with its reasons.
type Judgement struct {
	// Risk is from 0 to 100, or -1 if it cannot be told.
	Risk             int
	Verdict          string
	Reasons, Caveats []string
}

func (j *Judgement) raise(risk int, format string, args ...any) {
	j.Risk, j.Reasons = max(j.Risk, risk), append(j.Reasons, fmt.Sprintf(format, args...))
}

func (j *Judgement) caveat(code, format string, args ...any) {
	if j.raise(-1, format, args...); !slices.Contains(j.Caveats, code) {
		j.Caveats = append(j.Caveats, code)
	}
}

// Judge weighs the facts. Only a subject with no risk and no caveat is clear.
func (s *Settings) Judge(f *Facts) Judgement {
	j, it, owner := Judgement{Risk: -1}, "It is", "It"
	if f.Result != nil && f.Result.Outputs != nil {
		it, owner = "Its transaction or its receiver is", "Its receiver"
	}
	for _, l := range f.Own {
		if l.Category.Illicit() {
			j.raise(100, "%s listed under %s: %s.", it, l.Category, cite(&l))
		}
	}
	listed := j.Risk > 0
	for _, l := range f.Shared {
		if l.Category.Illicit() && !listed {
			j.raise(s.EntityRisk(l.Category), "%s shares an owner with %s, which is listed under %s: %s.", owner, l.Via, l.Category, cite(&l))
		}
	}
	switch {
	case errors.Is(f.Invalid, script.ErrOtherNetwork):
		j.caveat("other-network", "Its history was not screened: %v.", f.Invalid)
	case f.Invalid != nil:
		j.caveat("invalid", "It is invalid, and was not screened: %v.", f.Invalid)
	case f.Result == nil:
		j.caveat("never-seen", "It was never seen: %s.", f.Covered)
	default:
		if !f.NoRiskLabels {
			j.Risk = max(j.Risk, 0)
		}
		s.judgeExposure(&j, f.Result)
	}
	if f.Invalid == nil {
		j.addLimits(f)
	}
	switch {
	case j.Risk > 0:
		j.Verdict = Flagged
	case len(j.Caveats) > 0:
		j.Verdict = Inconclusive
	default:
		j.Verdict, j.Reasons = Clear, append(j.Reasons, "No exposure to an illicit label was found that raises risk.")
	}
	return j
}

func (j *Judgement) addLimits(f *Facts) {
	if f.Partial {
		j.caveat("partial-history", "Its history is partial, and earlier payers are unknown: %s.", f.Covered)
	}
	if f.Stale {
		j.caveat("stale-tip", "The graph is stale: its tip is of %s, and later payments are not seen.", time.Unix(f.TipTime, 0).UTC().Format("2006-01-02 15:04 UTC"))
	}
	if f.NoRiskLabels {
		j.caveat("no-risk-labels", "No illicit labels are loaded for this network, so risk cannot be told; add some with `assay labels import`.")
	}
}

func (s *Settings) judgeExposure(j *Judgement, r *Result) {
	for i := range r.Exposure {
		e := &r.Exposure[i]
		switch risk := s.Risk(r, e); {
		case risk > 0:
			j.raise(risk, "%s.", r.describe(e))
		case e.Category == labels.Sanctions && e.Hops == 1 && e.Dust == e.Value:
			j.caveat("sanctions-dust", "%s; as unasked dust, that raises no risk.", r.describe(e))
		case e.Category == labels.Sanctions && e.Hops == 1:
			j.caveat("linked", "%s; at a weight of 0, that raises no risk.", r.describe(e))
		case e.Hops == 1 && !e.Sending && (e.Category == labels.CoinJoin || e.Category == SuspectedMixer || e.Category == labels.Mixer):
			j.caveat("obscured", "%s; that raises no risk, but hides the payer.", r.describe(e))
		}
	}
	for i := range r.Links {
		j.caveat("linked", "%s; no value can be attributed, so that raises no risk.", r.Links[i].describe())
	}
	if r.Idle {
		j.caveat("no-activity", "It has no transaction in the period that was asked for, and its others were not screened.")
	}
	if r.Recent {
		j.raise(-1, "Exposure to owners that are not illicit covers only its newest %d transactions.", RecentTxs)
	}
}

func (r *Result) describe(e *Exposure) string {
	verb, preposition, way := "received", "from", "directly"
	if e.Sending {
		verb, preposition = "sent", "to"
	}
	if e.Hops > 1 {
		way = fmt.Sprintf("over %d hops", e.Hops)
	}
	share := humanize.FtoaWithDigits(100*r.Share(e), 2)
	if share == "0" && e.Value > 0 {
		share = "under 0.01"
	}
	text := fmt.Sprintf("It %s %s sat (%s%% of all that it %s) %s %s %s", verb, words.Count(e.Value), share, verb, way, preposition, e.Category)
	if e.Label != nil && e.Counterparty != nil {
		text += fmt.Sprintf(": %s, %s", *e.Counterparty, cite(e.Label))
	}
	return text + ", the largest part in " + e.Txid
}

func cite(l *labels.Label) string {
	return fmt.Sprintf("%q in the list %q, at confidence %d", l.Label, l.Source, l.Confidence)
}
