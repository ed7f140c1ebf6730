package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/assay-btc/assay/internal/embedded"
	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/gateway"
	"github.com/assay-btc/assay/services/grapher/layers"
)

func (a *app) entity() *cobra.Command {
	req, totals := new(assayv1.GetEntityRequest), false
	cmd := &cobra.Command{
		Use: "entity ADDRESS...", Short: "Show the addresses that share an owner, and why", Args: cobra.MinimumNArgs(1),
		Long: "Show an address's entity: the addresses that were spent together with it, outside CoinJoins and trades.\n" +
			"PayJoins cannot be seen, and join two owners.\n\n" +
			"The optional layers guess further, and read the whole graph to do so:\n  " + strings.Join(layers.Names(), "\n  "),
		Example: "  assay entity 12cbQLTFMXRnSzktFkuoG3eHoMeFtpTu3S --totals\n  assay entity 12cbQLTFMXRnSzktFkuoG3eHoMeFtpTu3S --why 1Q2TWHE3GMdB6BZKafqwxXtWAWgFt5Jvm3\n  assay entity 12cbQLTFMXRnSzktFkuoG3eHoMeFtpTu3S --layers one-time-change,peel-step",
		RunE: a.calling(embedded.Read, func(c call) error {
			_, err := gateway.LayersOf(req)
			if c.flags.Changed("why") && strings.TrimSpace(req.GetWhy()) == "" {
				err = errors.New("--why takes an address")
			}
			if err = errors.Join(err, req.Validate()); err != nil {
				return usageError{err}
			}
			req.Totals = given(c, "totals", totals)
			return each(a, c.args, func(address string) (*assayv1.Entity, error) {
				req.Address = address
				return c.GetEntity(c.ctx, req)
			}, func(w io.Writer, e *assayv1.Entity) {
				showEntity(w, e, req.GetWhy(), a.command("entity "+e.GetAddress()+sameLayers(c.flags, req)))
			})
		}),
	}
	flags, defaults := cmd.Flags(), layers.Defaults()
	flags.StringVar(&req.Why, "why", "", "give the transactions that join it to this other `address`")
	req.Limit = flags.Int32("limit", 10, "how many members to list")
	flags.StringVar(&req.Page, "page", "", "go on from the next_page of an earlier answer")
	flags.BoolVar(&totals, "totals", false, "give totals and neighbours for a large entity too, by reading all its transactions")
	flags.BoolVar(&req.Hint, "hint", false, "look for a network hint in a large entity too; see assay observe")
	req.Neighbours = flags.Int32("neighbours", 10, "how many payers and payees to list")
	flags.StringSliceVar(&req.Layers, "layers", nil, "the optional layers to apply, as `NAME,NAME`")
	offer(flags, "layers", layers.Names()...)
	req.Large = flags.Int64("large", defaults.Large, "layers never join two entities of this many addresses or more")
	req.RoundSat = flags.Int64("round-sat", defaults.RoundSat, "round-amount takes multiples of this as payments")
	req.PeelRatio = flags.Int64("peel-ratio", defaults.PeelRatio, "peel-step wants one output to be this many times the other")
	req.PayoutAbove = flags.Int64("payout-above", defaults.PayoutAbove, "pool-payouts wants more outputs than this")
	return cmd
}

// sameLayers spells out the flags that decide the entity.
func sameLayers(flags *pflag.FlagSet, req *assayv1.GetEntityRequest) (text string) {
	if len(req.GetLayers()) > 0 {
		text = " --layers " + words.ShellWord(strings.Join(req.GetLayers(), ","))
	}
	for _, name := range []string{"large", "round-sat", "peel-ratio", "payout-above"} {
		if flags.Changed(name) {
			text += fmt.Sprintf(" --%s %s", name, flags.Lookup(name).Value)
		}
	}
	return text
}
