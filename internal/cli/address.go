package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/assay-btc/assay/internal/embedded"
	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

func (a *app) address() *cobra.Command {
	req := &assayv1.GetAddressRequest{Limit: new(int32)}
	cmd := &cobra.Command{
		Use: "address ADDRESS...", Short: "Show addresses' totals, entity and history", Args: cobra.MinimumNArgs(1),
		Example: "  assay address 12cbQLTFMXRnSzktFkuoG3eHoMeFtpTu3S --limit 100",
		RunE: a.calling(embedded.Read, func(c call) error {
			if err := req.Validate(); err != nil {
				return usageError{err}
			}
			return each(a, c.args, func(address string) (*assayv1.Address, error) {
				req.Address = address
				return c.GetAddress(c.ctx, req)
			}, a.showAddress)
		}),
	}
	cmd.Flags().Int32Var(req.Limit, "limit", 25, "how many transactions of history to show, newest first")
	cmd.Flags().StringVar(&req.Page, "page", "", "go on from the next_page of an earlier answer")
	return cmd
}

func (a *app) showAddress(w io.Writer, r *assayv1.Address) {
	fmt.Fprintf(w, "Address\t%s\n", r.GetAddress())
	showLabels(w, r.GetLabels())
	if r.GetLabelsConflict() {
		fmt.Fprintln(w, "Caution\tits labels disagree")
	}
	if r.GetPartialHistory() {
		fmt.Fprintln(w, "Caution\tthe graph lacks some blocks, so this is only part of its history")
	}
	if !r.GetSeen() {
		fmt.Fprintln(w, "History\tnever seen in the scanned blocks")
		return
	}
	fmt.Fprintf(w, "Received\t%s\nSent\t%s\nBalance\t%s\n", words.BTC(r.GetReceivedSat()), words.BTC(r.GetSentSat()), words.BTC(r.GetBalanceSat()))
	fmt.Fprintf(w, "Entity\t%s, of size %s\n", r.GetEntity(), words.Count(r.GetEntitySize()))
	showLeads(w, r.GetLeads(), r.GetLeadsChecked())
	fmt.Fprintf(w, "Transactions\t%s\n\n", words.Count(r.GetTransactions()))
	for _, m := range r.GetHistory() {
		fmt.Fprintf(w, "  %d\t%s\t%s\t%s\n", m.GetHeight(), words.When(m.GetTime()), m.GetTxid(), words.BTC(m.GetReceivedSat()-m.GetSentSat()))
	}
	if r.NextPage != nil {
		fmt.Fprintf(w, "\nOlder: %s\n", a.command("address "+r.GetAddress()+" --page "+r.GetNextPage()))
	}
}
