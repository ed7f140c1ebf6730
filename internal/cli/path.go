package cli

import (
	"cmp"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/assay-btc/assay/internal/embedded"
	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/gateway"
)

func (a *app) path() *cobra.Command {
	req := new(assayv1.FindPathsRequest)
	cmd := &cobra.Command{
		Use: "path FROM TO", Short: "Find the routes that value took from one address or entity to another", Args: cobra.ExactArgs(2),
		Long:    "Trace all that FROM received, and list the routes by which it reached TO, the largest first.\nIt stops where a trace does.",
		Example: "  assay path 12cbQLTFMXRnSzktFkuoG3eHoMeFtpTu3S 1Q2TWHE3GMdB6BZKafqwxXtWAWgFt5Jvm3",
		RunE: a.calling(embedded.Read, func(c call) error {
			req.From, req.To = c.args[0], c.args[1]
			if _, _, err := gateway.CheckLimits(req.GetLimits()); err != nil || req.Validate() != nil {
				return usageError{cmp.Or(err, req.Validate())}
			}
			answer, err := c.FindPaths(c.ctx, req)
			if err != nil {
				return err
			}
			if err := table(a, answer.GetRoutes(), arrivals(answer), showRoute); err != nil {
				return err
			}
			if a.forPeople() {
				fmt.Fprintln(a.out)
				return printer(a, showTraceSummary)(answer.GetSummary())
			}
			for _, line := range append(cautions(answer.GetSummary()), arrivals(answer)) {
				fmt.Fprintln(a.stderr, line)
			}
			return nil
		}),
	}
	req.Limits = addLimits(cmd.Flags())
	cmd.Flags().BoolVar(&req.Entities, "entities", false, "take each address for its whole entity")
	cmd.Flags().Int32Var(&req.Routes, "routes", 20, "how many routes to list")
	return cmd
}

func arrivals(answer *assayv1.FindPathsResponse) string {
	if answer.GetArrivals() == 0 {
		return "No route was found. One may still lie beyond a service, a CoinJoin, a mixer or a limit."
	}
	return fmt.Sprintf("%s arrived in %s; routes listed: %d.", words.BTC(answer.GetValueSat()), words.Counted(answer.GetArrivals(), "output"), len(answer.GetRoutes()))
}

func showRoute(w io.Writer, r *assayv1.Route) {
	fmt.Fprintf(w, "\n%s to %s\n", words.BTC(r.GetValueSat()), r.GetAddress())
	for _, s := range r.GetSteps() {
		fmt.Fprintf(w, "  block %d\t%s\t%s\tfrom %s\n", s.GetHeight(), s.GetTxid(), words.BTC(s.GetValueSat()), or(s.From, "(no address)"))
	}
}
