package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/assay-btc/assay/internal/alerts"
	"github.com/assay-btc/assay/internal/embedded"
	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

const alertsPoll = 500 * time.Millisecond

// alertListing is an `alerts` command under way.
type alertListing struct {
	*app
	req          *assayv1.ListAlertsRequest
	limit, shown uint
	show         func(*assayv1.Alert) error
	problems     []string
}

func (a *app) alerts() *cobra.Command {
	l := &alertListing{app: a, req: &assayv1.ListAlertsRequest{Limit: assayv1.MaxPage}}
	var follow bool
	cmd := &cobra.Command{
		Use: "alerts", Short: "List what the watches raised and retracted", Args: cobra.NoArgs,
		Long:    "List the events of the watches' alerts, oldest first. An alert stands unless its latest event is a retraction.",
		Example: "  assay alerts\n  assay alerts --kind mixer --csv\n  assay alerts --after 120 --follow --json",
		RunE: func(cmd *cobra.Command, _ []string) error {
			for ctx := cmd.Context(); ; {
				err := l.printNew(ctx)
				switch {
				case follow && ctx.Err() != nil:
					return nil //nolint:nilerr // an interrupt is how following ends
				case err == nil && !follow && l.shown == 0 && a.forPeople():
					fmt.Fprintln(a.out, "No alerts.")
				}
				if err != nil || !follow || l.full() {
					return asUsage(err)
				}
				select {
				case <-time.After(alertsPoll):
				case <-ctx.Done():
					return nil
				}
			}
		},
	}
	flags := cmd.Flags()
	flags.Int64Var(&l.req.After, "after", 0, "only events after this `sequence` number")
	flags.UintVar(&l.limit, "limit", 0, "stop after this many (default: all)")
	flags.StringVar(&l.req.WatchId, "watch", "", "only those of the watch with this `id`")
	flags.StringVar(&l.req.Kind, "kind", "", "only this `kind`: "+strings.Join(alerts.Kinds, ", "))
	flags.StringVar(&l.req.Event, "event", "", "only this `event`: "+strings.Join(alerts.Events, ", "))
	flags.StringVar(&l.req.Address, "address", "", "only those about this `address`")
	flags.BoolVar(&follow, "follow", false, "keep printing new ones")
	offer(flags, "kind", alerts.Kinds...)
	offer(flags, "event", alerts.Events...)
	fromEnvironment(cmd, "follow", "ASSAY_ALERTS_FOLLOW") // ASSAY_FOLLOW is for scans
	fromEnvironment(cmd, "kind", "ASSAY_ALERTS_KIND")
	return cmd
}

func (l *alertListing) full() bool { return l.limit > 0 && l.shown == l.limit }

// printNew gives up the data folder again, so that a scan can run between two polls.
func (l *alertListing) printNew(ctx context.Context) (err error) {
	outer := l.closers
	l.closers = nil
	defer func() { err, l.closers = errors.Join(err, l.closers.Close(), l.out.Flush()), outer }()
	client, err := l.connect(embedded.Read)
	for more := true; more && err == nil && !l.full(); {
		var page *assayv1.ListAlertsResponse
		if l.limit > 0 {
			l.req.Limit = int32(min(l.limit-l.shown, assayv1.MaxPage))
		}
		if page, err = client.ListAlerts(ctx, l.req); err != nil {
			break
		}
		if l.req.After, more = page.GetNextAfter(), page.GetMore(); l.show == nil {
			l.show = printer(l.app, showAlert)
		}
		for _, alert := range page.GetAlerts() {
			l.shown, err = l.shown+1, cmp.Or(err, l.show(alert))
		}
		for _, problem := range page.GetDeliveryProblems() {
			if !slices.Contains(l.problems, problem) {
				fmt.Fprintln(l.stderr, "Warning: alerts are waiting for", words.Plain(problem))
			}
		}
		l.problems = page.GetDeliveryProblems()
	}
	return err
}

func showAlert(w io.Writer, a *assayv1.Alert) {
	event := a.GetEvent()
	if a.Reason != nil {
		event += " (" + a.GetReason() + ")"
	}
	fmt.Fprintf(w, "%d  %s  %s  %s alert of %s\n  %s", a.GetSequence(), words.When(a.GetTime()), event, a.GetKind(), words.Plain(or(a.WatchName, a.GetWatchId())), or(a.Address, "Outputs"))
	var moved []string
	if a.GetSentSat() > 0 {
		moved = append(moved, " sent "+words.BTC(a.GetSentSat()))
	}
	if a.GetReceivedSat() > 0 {
		moved = append(moved, " received "+words.BTC(a.GetReceivedSat()))
	}
	if fmt.Fprint(w, strings.Join(moved, " and")); a.Category != nil {
		fmt.Fprintf(w, ": %s, %s", a.GetCategory(), or(a.Counterparty, "listed"))
	}
	if a.Risk != nil {
		fmt.Fprintf(w, ", risk %d", a.GetRisk())
	}
	if fmt.Fprintln(w); a.Txid != nil {
		fmt.Fprintf(w, "  in %s, block %d\n", a.GetTxid(), a.GetHeight())
	}
}
