package cli

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/assay-btc/assay/internal/embedded"
	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

const watchHeader = "ID\tFROM BLOCK\tWATCHES\tNAME"

func (a *app) watch() *cobra.Command {
	return group("watch", "Watch addresses, entities and rules for alerts", "  assay watch add --mixer --min-btc 10\n  assay watch list", a.watchAdd(), &cobra.Command{
		Use: "list [ID]", Short: "Show the watches, or one with all its addresses", Example: "  assay watch list", Args: cobra.MaximumNArgs(1),
		RunE: a.calling(embedded.Read, func(c call) error {
			answer, err := c.ListWatches(c.ctx, &assayv1.ListWatchesRequest{Id: strings.Join(c.args, "")})
			if err == nil {
				err = table(a, answer.GetWatches(), watchHeader, showWatch)
			}
			if err == nil && len(c.args) > 0 && a.forPeople() {
				fmt.Fprintf(a.out, "\n%s\n", strings.Join(answer.GetWatches()[0].GetAddresses(), "\n"))
			}
			return err
		}),
	}, &cobra.Command{
		Use: "remove ID...", Short: "End watches; their alerts stay", Example: "  assay watch remove WATCH_ID", Args: cobra.MinimumNArgs(1),
		RunE: a.calling(embedded.Read, func(c call) error {
			remove := func(id string) (*assayv1.Watch, error) {
				return c.RemoveWatch(c.ctx, &assayv1.RemoveWatchRequest{Id: id})
			}
			return each(a, c.args, remove, func(w io.Writer, m *assayv1.Watch) { fmt.Fprintf(w, "Removed %s: %s.\n", m.GetId(), watched(m)) })
		}),
	})
}

func (a *app) watchAdd() *cobra.Command {
	req := new(assayv1.AddWatchRequest)
	var file, amount string
	var from int64
	cmd := &cobra.Command{
		Use: "add [ADDRESS]...", Short: "Watch addresses, their entities, or a rule",
		Long: "Watch addresses, their entities, or a rule. With addresses, a rule narrows what raises an alert.\n" +
			"A watch covers the blocks that are scanned after it, unless --from says otherwise.",
		Example: "  assay watch add 12cbQLTFMXRnSzktFkuoG3eHoMeFtpTu3S --entity\n" +
			"  assay watch add --file customers.csv --category sanctions\n  assay watch add --mixer --min-btc 10",
	}
	flags := cmd.Flags()
	flags.StringVar(&file, "file", "", "a `file` with a list or table of addresses; - for standard input")
	flags.BoolVar(&req.Entity, "entity", false, "watch each address's entity, as it grows")
	flags.StringVar(&req.Category, "category", "", "only money that comes straight from this `category`")
	flags.BoolVar(&req.Mixer, "mixer", false, "only a mixer's payouts")
	flags.StringVar(&amount, "min-btc", "", "only this `amount` or more")
	flags.StringVar(&req.Name, "name", "", "a `name` for its alerts to carry")
	flags.Int64Var(&from, "from", 0, "the first `height` to cover (default: the one after the tip)")
	offer(flags, "category", labels.Categories...)
	fromEnvironment(cmd, "from", "ASSAY_WATCH_FROM") // ASSAY_FROM is for scans
	fromEnvironment(cmd, "category", "ASSAY_WATCH_CATEGORY")
	cmd.RunE = a.calling(embedded.Read, func(c call) (err error) {
		if req.Addresses = c.args; file != "" {
			listed, err := a.readSubjects(file, "watched")
			if req.Addresses = append(req.Addresses, listed...); err != nil {
				return err
			}
		}
		req.From = given(c, "from", from)
		if req.MinSat, err = parseBTC(amount); err != nil || req.Validate() != nil {
			return usageError{errors.Join(err, req.Validate())}
		}
		if err := a.prepareFolder(); err != nil {
			return err
		}
		added, err := c.AddWatch(c.ctx, req)
		if err != nil {
			return asUsage(err)
		}
		return printer(a, func(w io.Writer, m *assayv1.Watch) {
			fmt.Fprintf(w, "Watch %s covers %s, from block %d. `%s` shows what it raises.\n", m.GetId(), watched(m), m.GetFrom(), a.command("alerts"))
		})(added)
	})
	return cmd
}

var btcAmount = regexp.MustCompile(`^(\d{0,8})(?:\.(\d{1,8}))?$`)

func parseBTC(text string) (int64, error) {
	parts := btcAmount.FindStringSubmatch(text)
	if parts == nil {
		return 0, errors.New("--min-btc takes an amount of bitcoin with at most 8 decimals, such as 0.5")
	}
	return strconv.ParseInt(parts[1]+(parts[2] + "00000000")[:8], 10, 64)
}

func watched(m *assayv1.Watch) string {
	var parts []string
	if n := m.GetAddressCount(); n > 0 {
		who := words.Counted(n, "address")
		if n == 1 {
			who = m.GetAddresses()[0]
		}
		if m.GetEntity() {
			who = "the entity of " + who
		}
		parts = append(parts, who)
	}
	if m.Category != nil {
		parts = append(parts, "money from "+m.GetCategory())
	}
	if m.GetMixer() {
		parts = append(parts, "mixers' payouts")
	}
	if m.GetMinSat() > 0 {
		parts = append(parts, words.BTC(m.GetMinSat())+" or more")
	}
	return strings.Join(parts, ", ")
}

func showWatch(w io.Writer, m *assayv1.Watch) {
	fmt.Fprintf(w, "%s\t%d\t%s\t%s\n", m.GetId(), m.GetFrom(), watched(m), words.Plain(m.GetName()))
}
