package cli

import (
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/assay-btc/assay/internal/embedded"
	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

func (a *app) observeList() *cobra.Command {
	return &cobra.Command{
		Use: "list [TXID...]", Short: "List the listeners and their peers, or the records of some transactions",
		Example: "  assay observe list",
		RunE: a.calling(embedded.Read, func(c call) error {
			answer, err := c.ListRelays(c.ctx, &assayv1.ListRelaysRequest{Txids: c.args})
			if err != nil {
				return asUsage(err)
			}
			if len(c.args) > 0 {
				return table(a, answer.GetRecords(), "TXID\tLISTENER\tFIRST PEER\tSEEN", func(w io.Writer, r *assayv1.Relay) {
					seen := time.UnixMilli(r.GetSeenMs()).UTC().Format("2006-01-02 15:04:05.000 UTC")
					fmt.Fprintf(w, "%s\t%s\t%s\t%s\n", r.GetTxid(), words.Plain(r.GetListener()), words.Plain(r.GetPeer()), seen)
				})
			}
			return table(a, answer.GetListeners(), "LISTENER\tRECORDS\tFROM\tTO\tKEPT UNTIL", func(w io.Writer, l *assayv1.RelayListener) {
				fmt.Fprintf(w, "%s\t%s\t%s\t%s\t%s\n", words.Plain(l.GetListener()), words.Count(l.GetRecords()), words.When(l.GetFirstSeen()), words.When(l.GetLastSeen()), words.When(l.GetExpires()))
				for _, p := range l.GetPeers() {
					fmt.Fprintf(w, "  %s\t%s\t\t\t\n", words.Plain(p.GetPeer()), words.Count(p.GetRecords()))
				}
			})
		}),
	}
}

func (a *app) observeRemove() *cobra.Command {
	req := new(assayv1.RemoveRelaysRequest)
	cmd := &cobra.Command{
		Use: "remove", Short: "Erase the records of a listener or a peer, or all", Args: cobra.NoArgs,
		Example: "  assay observe remove --peer 192.0.2.1\n  assay observe remove --listener oslo\n  assay observe remove --all",
		RunE: a.calling(embedded.Read, func(c call) error {
			if err := req.Validate(); err != nil {
				return usageError{err}
			}
			answer, err := c.RemoveRelays(c.ctx, req)
			if err != nil {
				return asUsage(err)
			}
			return printer(a, func(w io.Writer, r *assayv1.RemoveRelaysResponse) {
				fmt.Fprintf(w, "Removed\t%s\n", words.Count(r.GetRemoved()))
			})(answer)
		}),
	}
	cmd.Flags().StringVar(&req.Listener, "listener", "", "only this listener's records, by its `name`")
	cmd.Flags().StringVar(&req.Peer, "peer", "", "only this peer's, as `HOST[:PORT]`")
	cmd.Flags().BoolVar(&req.All, "all", false, "every record")
	// What is set for a listener must not decide what is erased.
	fromEnvironment(cmd, "listener", "ASSAY_REMOVE_LISTENER")
	fromEnvironment(cmd, "peer", "ASSAY_REMOVE_PEER")
	fromEnvironment(cmd, "all", "ASSAY_REMOVE_ALL")
	return cmd
}
