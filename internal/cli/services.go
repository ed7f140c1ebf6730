package cli

import (
	"fmt"
	"io"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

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
	row("aggregation", a != nil, "%s from %s of %s", btc(a.GetSweptSat()), counted(a.GetInputs(), "input"), counted(a.GetSweepers(), "sweeper"))
	row("peeling", p != nil, "%s in %s, the longest of %s", counted(p.GetPayouts(), "payout"), counted(p.GetChains(), "chain"), counted(p.GetLongestChain(), "step"))
	row("splitting", s != nil, "%s, into up to %d outputs", counted(s.GetTransactions(), "transaction"), s.GetMostOutputs())
	row("equal amounts", q != nil, "%.0f%% of payouts; %d are of %s", 100*q.GetShare(), q.GetCommonestPayouts(), btc(q.GetCommonestSat()))
	row("fresh addresses", f != nil, "%s%.0f%% of its own, and %.0f%% of recipients'", atMost, 100*f.GetServiceShare(), 100*f.GetRecipientShare())
	row("delays", d != nil, "%.0f to %.0f minutes, half of them from %.0f to %.0f", d.GetMinMinutes(), d.GetMaxMinutes(), d.GetLowerQuartileMinutes(), d.GetUpperQuartileMinutes())
	row("liquidity", l != nil, "%s at its peak; %s paid out", btc(l.GetPeakSat()), btc(l.GetPaidSat()))
	row("anonymity set", n != nil, "%s from %s; %s", counted(n.GetDeposits(), "deposit"), counted(n.GetDepositors(), "address"), counted(n.GetRecipients(), "recipient"))
}
