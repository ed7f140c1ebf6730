package web

import (
	"fmt"
	"net/url"
	"slices"

	"github.com/assay-btc/assay/internal/verdicts"
	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// findingKind is how a kind is spoken of.
type findingKind struct{ Name, Noun, Plural, About string }

var findingKinds = []findingKind{
	{"mixer", "Mixer chain", "Mixer chains", "A large coin pays out a small part again and again, at the pace of a mixer paying its customers. An exchange's hot wallet can look the same."},
	{"coinjoin", "CoinJoin", "CoinJoins", "Several owners pay in one transaction, with outputs of equal value, which hides who owns which. That is not a crime in itself."},
	{"mixer-service", "Mixing service", "Mixing services", "Mixer chains that share a sweeper, or hand their remainders on to each other, and so seem to have one operator."},
	{"peel-chain", "Peel chain", "Peel chains", "Each step pays a small part of one coin and passes the rest to the next. Launderers do that, and so does any wallet that pays from one large coin."},
	{"sweep", "Sweep", "Sweeps", "Many inputs are gathered into one or two outputs, as a service collects its deposits."},
	{"batch-payout", "Batch payout", "Batch payouts", "A few inputs pay many outputs, as an exchange or a pool pays many people at once."},
	{"market-trade", "Market trade", "Market trades", "A seller signed an offer and a buyer completed it, so its inputs have several owners."},
	{"score", "High score", "Scores", "A model holds the transaction to be like those labelled illicit. No rule backs that."},
	{"outlier", "Outlier", "Outliers", "A payment far from every usual kind, in the latest study of outliers. Being odd is not a crime."},
}

func kindNamed(name string) findingKind {
	if at := slices.IndexFunc(findingKinds, func(k findingKind) bool { return k.Name == name }); at >= 0 {
		return findingKinds[at]
	}
	return findingKind{Name: name, Noun: name, Plural: name}
}

// findingRow is a finding as the templates speak of it.
type findingRow struct{ *assayv1.Finding }

func (f findingRow) Words() findingKind { return kindNamed(f.GetKind()) }

func (f findingRow) Path() string { return "/findings/" + f.GetKind() + "/" + f.GetId() }

// Link is its page, with the query of the queue to go back to.
func (f findingRow) Link(queue string) string {
	query := url.Values{}
	if queue != "" {
		query.Set("queue", queue)
	}
	if f.Model() != "" {
		query.Set("model", f.Model())
	}
	return (&url.URL{Path: f.Path(), RawQuery: query.Encode()}).String()
}

func (f findingRow) Model() string { return f.GetEvidence().GetScore().GetModel() }

// FirstTxid starts its id.
func (f findingRow) FirstTxid() string { return f.GetId()[:64] }

func (f findingRow) Open() bool {
	return f.GetVerdict() == nil || f.GetVerdict().GetState() == verdicts.Open
}

// Summary needs only what a brief listing has.
func (f findingRow) Summary() string {
	switch e := f.GetEvidence().GetDetail().(type) {
	case *assayv1.Evidence_Mixer:
		m, swept := e.Mixer, "No sweeper was found."
		if m.GetSweeper() != nil {
			swept = "Its sweeper has " + words.Counted(m.GetSweeper().GetInputs(), "input") + "."
		}
		return fmt.Sprintf("%s pay out %s, a median of %.0f minutes apart. %s", words.Counted(m.GetLength(), "step"), words.ShortBTC(m.GetPaidSat()), m.GetMedianGapMinutes(), swept)
	case *assayv1.Evidence_MixerService:
		p := e.MixerService.GetPeeling()
		return fmt.Sprintf("%s with %s, up to block %s.", words.Counted(p.GetChains(), "chain"), words.Counted(p.GetPayouts(), "payout"), words.Count(e.MixerService.GetLastHeight()))
	case *assayv1.Evidence_Coinjoin:
		j := e.Coinjoin
		return fmt.Sprintf("It turns %s into %s, %d of them of %s.", words.Counted(j.GetInputs(), "input"), words.Counted(j.GetOutputs(), "output"), j.GetEqualOutputs(), words.ShortBTC(j.GetDenominationSat()))
	case *assayv1.Evidence_PeelChain:
		c := e.PeelChain
		if c.GetUnfinished() {
			return fmt.Sprintf("Its first %s peel off %s. Its page follows it to the end.", words.Counted(c.GetLength(), "step"), words.ShortBTC(c.GetPeeledSat()))
		}
		return fmt.Sprintf("%s peel off %s, and leave %s.", words.Counted(c.GetLength(), "step"), words.ShortBTC(c.GetPeeledSat()), words.ShortBTC(c.GetRemainderSat()))
	case *assayv1.Evidence_Shape:
		return e.Shape.GetReason() + " It pays " + words.ShortBTC(e.Shape.GetPaidSat()) + "."
	case *assayv1.Evidence_Score:
		return fmt.Sprintf("Model %s scores it %.3f.", e.Score.GetModel(), e.Score.GetScore())
	case *assayv1.Evidence_Outlier:
		p := e.Outlier.GetPayment()
		return fmt.Sprintf("Rank %d: a payment of %s, %.1f standard deviations from the nearest usual kind.", p.GetRank(), words.ShortBTC(p.GetAmountSat()), p.GetDistance())
	}
	return "It is no longer found: the graph, the settings, the model or the study has changed since the verdict."
}

// lesson is what a verdict teaches if nothing is added to it.
type lesson struct{ Verb, Text string }

func (k findingKind) Lessons() []lesson {
	of := func(state string) string {
		return verdicts.Teaches(k.Name, state, verdicts.DefaultConduct(k.Name, state))
	}
	return []lesson{{"confirming", of(verdicts.Confirmed)}, {"dismissing", of(verdicts.Dismissed)}}
}
