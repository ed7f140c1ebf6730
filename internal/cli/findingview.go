package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/assay-btc/assay/internal/verdicts"
	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

func showFinding(w io.Writer, f *assayv1.Finding) {
	fmt.Fprintf(w, "%s  %s  %s rule, confidence %d, ", f.GetId(), f.GetKind(), f.GetRule(), f.GetConfidence())
	switch e := f.GetEvidence().GetDetail().(type) {
	case *assayv1.Evidence_Coinjoin:
		fmt.Fprintf(w, "block %d: %d outputs of %s\n", f.GetHeight(), e.Coinjoin.GetEqualOutputs(), words.BTC(e.Coinjoin.GetDenominationSat()))
	case *assayv1.Evidence_Mixer:
		m := e.Mixer
		fmt.Fprintf(w, "blocks %d to %d\n  %s, %s in all, a median of %.0f minutes apart; %s\n",
			f.GetHeight(), m.GetLastHeight(), words.Counted(len(f.GetTxids()), "payout"), words.BTC(m.GetPaidSat()), m.GetMedianGapMinutes(), words.Counted(len(m.GetAnomalies()), "anomaly"))
		if s := m.GetSweeper(); s != nil {
			fmt.Fprintf(w, "  sweeper %s with %s\n", s.GetTxid(), words.Counted(s.GetInputs(), "input"))
		}
		fmt.Fprintf(w, "  addresses: %d of depositors, %d of the service, %d of recipients\n", len(m.GetDepositors()), len(m.GetService()), len(m.GetRecipients()))
		fmt.Fprintf(w, "  part of %s\n", m.GetServiceId())
	case *assayv1.Evidence_Score:
		fmt.Fprintf(w, "block %d: model %s scores it %.4f\n", f.GetHeight(), e.Score.GetModel(), e.Score.GetScore())
	case *assayv1.Evidence_Outlier:
		fmt.Fprintf(w, "block %d: rank %d in %s\n", f.GetHeight(), e.Outlier.GetPayment().GetRank(), e.Outlier.GetStudy())
		showOutlier(w, e.Outlier.GetPayment())
	case *assayv1.Evidence_Shape:
		fmt.Fprintf(w, "block %d: %s\n", f.GetHeight(), e.Shape.GetReason())
	case *assayv1.Evidence_PeelChain:
		c := e.PeelChain
		fmt.Fprintf(w, "blocks %d to %d: %d steps peel off %s, and leave %s\n", f.GetHeight(), c.GetLastHeight(), c.GetLength(), words.BTC(c.GetPeeledSat()), words.BTC(c.GetRemainderSat()))
	case *assayv1.Evidence_MixerService:
		fmt.Fprintf(w, "blocks %d to %d\n", f.GetHeight(), e.MixerService.GetLastHeight())
		showProfile(w, e.MixerService)
	default:
		fmt.Fprintf(w, "block %d: no longer found\n", f.GetHeight())
	}
	showVerdict(w, f.GetVerdict())
}

func showFlagged(w io.Writer, s *assayv1.Status, req *assayv1.ListFindingsRequest, shown uint) {
	if shown == 0 {
		which := "findings"
		if req.GetRule()+req.GetTxid() != "" || req.GetMinConfidence() > 0 || req.GetFrom() > 0 || req.To != nil || req.GetState() != "all" {
			which = "such findings"
		}
		fmt.Fprintf(w, "No %s in blocks %d to %d.\n", which, s.GetFrom(), s.GetHeight())
		return
	}
	fmt.Fprintf(w, "\nFindings shown: %s. Each is a lead, not proof.\n", words.Count(int64(shown)))
	for _, f := range s.GetMixerPayouts() {
		if kind := req.GetKind(); kind == "" || strings.HasPrefix(kind, "mixer") {
			fmt.Fprintf(w, "The %s mixer rule flags %s of all transactions.\n", f.GetRule(), words.Percent(f.GetShare()))
		}
	}
}

func showVerdict(w io.Writer, v *assayv1.Verdict) {
	if v == nil {
		return
	}
	state := v.GetState()
	if state == verdicts.Open {
		state = "reopened"
	}
	fmt.Fprintf(w, "  %s by %s, %s\n", state, words.Plain(v.GetBy()), words.When(v.GetTime()))
	if v.GetNote() != "" {
		fmt.Fprintf(w, "  note: %s\n", words.Plain(v.GetNote()))
	}
	fmt.Fprintf(w, "  teaches: %s\n", v.GetTeaches())
}

func showFindingDetails(w io.Writer, d *assayv1.FindingDetails) {
	showFinding(w, d.GetFinding())
	showSteps(w, "Deposit", d.GetDeposits())
	showSteps(w, "Step", d.GetSteps())
	if len(d.GetLabelled()) > 0 {
		fmt.Fprintln(w, "\nAddress\tRole\tLabel\tList")
	}
	for _, p := range d.GetLabelled() {
		for _, l := range p.GetLabels() {
			fmt.Fprintf(w, "%s\t%s\t%s\t%s\n", p.GetAddress(), p.GetRole(), words.Plain(l.GetLabel()), words.Plain(l.GetSource()))
		}
	}
	fmt.Fprintf(w, "\nThe graph ends at block %d, with digest %s.\n", d.GetBasis().GetHeight(), d.GetBasis().GetDigest())
}

func showSteps(w io.Writer, noun string, steps []*assayv1.FindingStep) {
	if len(steps) > 0 {
		fmt.Fprintf(w, "\n%s\tTxid\tBlock\tValue\tAddress\n", noun)
	}
	for _, s := range steps {
		value := words.BTC(s.GetValueSat())
		if s.GetAnomaly() {
			value = "anomaly"
		}
		fmt.Fprintf(w, "%d\t%s\t%d\t%s\t%s\n", s.GetNumber(), s.GetTxid(), s.GetHeight(), value, s.GetAddress())
	}
}

func showProfile(w io.Writer, e *assayv1.ServiceEvidence) {
	row := func(name string, shown bool, format string, args ...any) {
		if !shown {
			format, args = "not shown by its chains", nil
		}
		fmt.Fprintf(w, "  %s\t%s\n", name, fmt.Sprintf(format, args...))
	}
	a, p, s, q := e.GetAggregation(), e.GetPeeling(), e.GetSplitting(), e.GetEqualAmounts()
	f, d, l, n := e.GetAddressFreshness(), e.GetDelays(), e.GetLiquidity(), e.GetAnonymitySet()
	atMost := ""
	if f.GetPartialHistory() {
		atMost = "at most "
	}
	row("aggregation", a != nil, "%s from %s of %s", words.BTC(a.GetSweptSat()), words.Counted(a.GetInputs(), "input"), words.Counted(a.GetSweepers(), "sweeper"))
	row("peeling", p != nil, "%s in %s, the longest of %s", words.Counted(p.GetPayouts(), "payout"), words.Counted(p.GetChains(), "chain"), words.Counted(p.GetLongestChain(), "step"))
	row("splitting", s != nil, "%s, into up to %d outputs", words.Counted(s.GetTransactions(), "transaction"), s.GetMostOutputs())
	row("equal amounts", q != nil, "%.0f%% of payouts; %d are of %s", 100*q.GetShare(), q.GetCommonestPayouts(), words.BTC(q.GetCommonestSat()))
	row("fresh addresses", f != nil, "%s%.0f%% of its own, and %.0f%% of recipients'", atMost, 100*f.GetServiceShare(), 100*f.GetRecipientShare())
	row("delays", d != nil, "%.0f to %.0f minutes, half of them from %.0f to %.0f", d.GetMinMinutes(), d.GetMaxMinutes(), d.GetLowerQuartileMinutes(), d.GetUpperQuartileMinutes())
	row("liquidity", l != nil, "%s at its peak; %s paid out", words.BTC(l.GetPeakSat()), words.BTC(l.GetPaidSat()))
	row("anonymity set", n != nil, "%s from %s; %s", words.Counted(n.GetDeposits(), "deposit"), words.Counted(n.GetDepositors(), "address"), words.Counted(n.GetRecipients(), "recipient"))
}

func showOutlier(w io.Writer, o *assayv1.Outlier) {
	const nameless = "a script with no address"
	fmt.Fprintf(w, "  %s from %s to %s, at distance %.1f\n", words.BTC(o.GetAmountSat()), or(o.Sender, nameless), or(o.Recipient, nameless), o.GetDistance())
	for _, c := range o.GetOddColumns() {
		fmt.Fprintf(w, "  %3.0f%%  %s\n", 100*c.GetShare(), c.GetReason())
	}
}
