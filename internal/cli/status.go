package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/assay-btc/assay/internal/embedded"
	"github.com/assay-btc/assay/internal/summary"
	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

func (a *app) status() *cobra.Command {
	return &cobra.Command{
		Use: "status", Short: "Show the graph's totals and digest", Example: "  assay status --json", Args: cobra.NoArgs,
		RunE: a.calling(embedded.Read, func(c call) error {
			s, err := c.GetStatus(c.ctx, &assayv1.GetStatusRequest{})
			if err != nil {
				return err
			}
			return printer(a, showStatus)(s)
		}),
	}
}

func showStatus(w io.Writer, s *assayv1.Status) {
	if job := s.GetJob(); job != nil {
		fmt.Fprintf(w, "Job\t%s is %s%s\n", job.GetId(), job.GetState(), summary.AtStage(job))
	}
	if s.Height == nil {
		fmt.Fprintln(w, "Graph\tnone until that job ends")
		return
	}
	remark := func(n int64, what string) string {
		if n == 0 {
			return ""
		}
		return fmt.Sprintf(" (%s %s)", words.Count(n), what)
	}
	fmt.Fprintf(w, "Network\t%s\n", s.GetNetwork())
	fmt.Fprintf(w, "Blocks\t%s, from %d to %d%s\n", words.Count(s.GetBlocks()), s.GetFrom(), s.GetHeight(), remark(s.GetMissingBlocks(), "missing between them"))
	fmt.Fprintf(w, "Tip\t%s, %s\n", s.GetTip(), words.When(s.GetTipTime()))
	fmt.Fprintf(w, "Transactions\t%s\n", words.Count(s.GetTransactions()))
	fmt.Fprintf(w, "Inputs\t%s%s\n", words.Count(s.GetInputs()), remark(s.GetUnresolvedInputs(), "of unknown value, from outside these blocks"))
	fmt.Fprintf(w, "Outputs\t%s\n", words.Count(s.GetOutputs()))
	fmt.Fprintf(w, "Fees\t%s%s\n", words.BTC(s.GetFeesSat()), remark(s.GetUnknownFees(), "more unknown"))
	fmt.Fprintf(w, "Addresses\t%s, in %s\n", words.Count(s.GetAddresses()), words.Counted(s.GetEntities(), "entity"))
	fmt.Fprintf(w, "CoinJoins\t%s\n", words.Count(s.GetCoinjoins()))
	for _, f := range s.GetMixerPayouts() {
		fmt.Fprintf(w, "Mixer payouts\t%s by the %s rule (%s of transactions)\n", words.Count(f.GetTransactions()), f.GetRule(), words.Percent(f.GetShare()))
	}
	fmt.Fprintf(w, "Digest\t%s\n", s.GetDigest())
}
