package cli

import (
	"cmp"
	"fmt"
	"io"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/assay-btc/assay/internal/embedded"
	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/gateway"
)

// endsForPeople is how many ends fit on a screen.
const endsForPeople = 20

func (a *app) trace() *cobra.Command {
	req := new(assayv1.TraceRequest)
	var ends int32
	var summary bool
	cmd := &cobra.Command{
		Use: "trace TXID:VOUT|TXID|ADDRESS", Short: "Follow funds to where they went, or came from", Args: cobra.ExactArgs(1),
		Long: "Follow an output, all of a transaction's, or all that an address received.\n" +
			"A trace ends at services, CoinJoins and mixers. --json and --csv list the outputs where it ends.",
		Example: "  assay trace f4184fc596403b9d638783cf57adfe4c75c605f6356fbc91338530e9831e9e16:1 --policy fifo\n" +
			"  assay trace 1Q2TWHE3GMdB6BZKafqwxXtWAWgFt5Jvm3 --backward",
	}
	flags := cmd.Flags()
	complete := addTrace(flags, req)
	flags.Int32Var(&ends, "ends", 0, "list only this many ends, the largest (default: 20 for people, otherwise all)")
	flags.BoolVar(&summary, "summary", false, "print the totals, fees included, instead of the ends")
	cmd.RunE = a.calling(embedded.Read, func(c call) error {
		if summary || c.flags.Changed("ends") {
			req.Ends = &ends
		} else if a.forPeople() {
			req.Ends = new(int32(endsForPeople))
		}
		if err := complete(c.args[0]); err != nil {
			return err
		}
		answer, err := c.Trace(c.ctx, req)
		if err != nil {
			return err
		}
		if summary || a.forPeople() {
			if err := printer(a, showTraceSummary)(answer.GetSummary()); err != nil || summary {
				return err
			}
			fmt.Fprintln(a.out)
		} else {
			for _, line := range cautions(answer.GetSummary()) {
				fmt.Fprintln(a.stderr, "Warning:", line)
			}
		}
		return table(a, answer.GetEnds(), "LARGEST ENDS\tADDRESS\tTAINT\tHOPS\tREASON", showEnd)
	})
	return cmd
}

// addTrace adds the flags of a trace. The function that it returns checks them, and completes req.
func addTrace(flags *pflag.FlagSet, req *assayv1.TraceRequest) func(start string) error {
	req.Limits = addLimits(flags)
	priceFile := addPrices(flags)
	flags.BoolVar(&req.Backward, "backward", false, "follow the funds to where they came from")
	flags.StringSliceVar(&req.Via, "via", nil, "cross only the transactions with these `txids`")
	return func(start string) (err error) {
		req.Start = start
		if _, _, err := gateway.CheckLimits(req.GetLimits()); err != nil || req.Validate() != nil {
			return usageError{cmp.Or(err, req.Validate())}
		}
		req.Prices, err = readPrices(*priceFile)
		return err
	}
}

func cautions(s *assayv1.TraceSummary) []string {
	if !s.GetCutShort() {
		return s.GetNotes()
	}
	return append([]string{fmt.Sprintf("The trace was cut short, and %s is still open.", words.BTC(s.GetOpenSat()))}, s.GetNotes()...)
}

func showTraceSummary(w io.Writer, s *assayv1.TraceSummary) {
	fmt.Fprintf(w, "Traced\t%s %s by %s, through %s, up to block %d\n", words.BTC(s.GetStartSat()), s.GetDirection(), s.GetPolicy(), words.Counted(s.GetTransactions(), "transaction"), s.GetBasis().GetHeight())
	for _, r := range s.GetReasons() {
		fmt.Fprintf(w, "  %s\t%s in %s\n", r.GetReason(), words.BTC(r.GetTaintSat()), words.Counted(r.GetOutputs(), "output"))
	}
	fmt.Fprintf(w, "  fees\t%s\n", words.BTC(s.GetFeesSat()))
	for _, line := range cautions(s) {
		fmt.Fprintf(w, "Caution\t%s\n", line)
	}
}

func showEnd(w io.Writer, e *assayv1.TraceEnd) {
	reason := e.GetReason()
	if labels := e.GetLabels(); len(labels) > 0 {
		reason += ": " + words.Plain(labels[0].GetLabel())
	} else if e.StoppedAt != nil {
		reason += " at " + e.GetStoppedAt()
	}
	fmt.Fprintf(w, "%s:%d\t%s\t%s%s\t%d\t%s\n", e.GetTxid(), e.GetVout(), or(e.Address, "(none known)"), words.BTC(e.GetTaintSat()), worth(e.TaintFiat), e.GetHops(), reason)
	for _, c := range e.GetCandidates() {
		fmt.Fprintf(w, "  %s:%d\t%s\t%s\t\tfits beyond the mixer; not tainted\n", c.GetTxid(), c.GetVout(), or(c.Address, "(none)"), words.BTC(c.GetValueSat()))
	}
}
