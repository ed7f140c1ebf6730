package cli

import (
	"fmt"
	"io"

	"github.com/assay-btc/assay/internal/words"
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
	row("aggregation", a != nil, "%s from %s of %s", words.BTC(a.GetSweptSat()), words.Counted(a.GetInputs(), "input"), words.Counted(a.GetSweepers(), "sweeper"))
	row("peeling", p != nil, "%s in %s, the longest of %s", words.Counted(p.GetPayouts(), "payout"), words.Counted(p.GetChains(), "chain"), words.Counted(p.GetLongestChain(), "step"))
	row("splitting", s != nil, "%s, into up to %d outputs", words.Counted(s.GetTransactions(), "transaction"), s.GetMostOutputs())
	row("equal amounts", q != nil, "%.0f%% of payouts; %d are of %s", 100*q.GetShare(), q.GetCommonestPayouts(), words.BTC(q.GetCommonestSat()))
	row("fresh addresses", f != nil, "%s%.0f%% of its own, and %.0f%% of recipients'", atMost, 100*f.GetServiceShare(), 100*f.GetRecipientShare())
	row("delays", d != nil, "%.0f to %.0f minutes, half of them from %.0f to %.0f", d.GetMinMinutes(), d.GetMaxMinutes(), d.GetLowerQuartileMinutes(), d.GetUpperQuartileMinutes())
	row("liquidity", l != nil, "%s at its peak; %s paid out", words.BTC(l.GetPeakSat()), words.BTC(l.GetPaidSat()))
	row("anonymity set", n != nil, "%s from %s; %s", words.Counted(n.GetDeposits(), "deposit"), words.Counted(n.GetDepositors(), "address"), words.Counted(n.GetRecipients(), "recipient"))
}
