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
	row("aggregation", a != nil, "%s from %d inputs; sweepers: %d", btc(a.GetSweptSat()), a.GetInputs(), a.GetSweepers())
	row("peeling", p != nil, "%d payouts; chains: %d, the longest of %d steps", p.GetPayouts(), p.GetChains(), p.GetLongestChain())
	row("splitting", s != nil, "into up to %d outputs; transactions: %d", s.GetMostOutputs(), s.GetTransactions())
	row("equal amounts", q != nil, "%.0f%% of payouts; %d are of %s", 100*q.GetShare(), q.GetCommonestPayouts(), btc(q.GetCommonestSat()))
	row("fresh addresses", f != nil, "%s%.0f%% of its own, and %.0f%% of recipients'", atMost, 100*f.GetServiceShare(), 100*f.GetRecipientShare())
	row("delays", d != nil, "%.0f to %.0f minutes, half of them from %.0f to %.0f", d.GetMinMinutes(), d.GetMaxMinutes(), d.GetLowerQuartileMinutes(), d.GetUpperQuartileMinutes())
	row("liquidity", l != nil, "%s at its peak; %s paid out", btc(l.GetPeakSat()), btc(l.GetPaidSat()))
	row("anonymity set", n != nil, "%d deposits from %d addresses; %d recipients", n.GetDeposits(), n.GetDepositors(), n.GetRecipients())
}
