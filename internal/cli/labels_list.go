package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/assay-btc/assay/internal/embedded"
	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

func (a *app) labelsList() *cobra.Command {
	req := &assayv1.ListLabelsRequest{Limit: assayv1.MaxPage}
	cmd := &cobra.Command{
		Use: "list [ADDRESS|TXID]...", Short: "Show the lists, their labels or their history",
		Long:    "Show the lists. With an address, --source, --category, --conflicts or --all, show their labels.",
		Example: "  assay labels list\n  assay labels list --conflicts\n  assay labels list --source ofac --history\n  assay labels list --source ofac --at 3 --csv",
		RunE: a.calling(embedded.Read, func(c call) error {
			req.Addresses = c.args
			all := new(assayv1.ListLabelsResponse)
			for more := true; more; {
				page, err := c.ListLabels(c.ctx, req)
				if err != nil {
					return asUsage(err)
				}
				all.Lists, all.Labels, all.History = page.GetLists(), append(all.Labels, page.GetLabels()...), append(all.History, page.GetHistory()...)
				req.Page, more = page.GetNextPage(), page.NextPage != nil
			}
			switch {
			case a.forPeople() && len(all.Lists)+len(all.Labels)+len(all.History) == 0:
				fmt.Fprintln(a.out, "No labels.")
				return nil
			case req.GetHistory():
				return table(a, all.History, "VERSION\tTIME\tLIST\tACTION\tADDED\tREMOVED", showLabelChange)
			case req.WantsLabels():
				return table(a, all.Labels, "SUBJECT\tCATEGORY\tCONFIDENCE\tLIST\tLABEL", showLabelRow)
			}
			return table(a, all.Lists, "LIST\tLABELS\tCHANGED\tCATEGORIES", func(w io.Writer, l *assayv1.LabelList) {
				fmt.Fprintf(w, "%s\t%s\t%s\t%s\n", words.Plain(l.GetSource()), words.Count(l.GetLabels()), words.When(l.GetUpdated()), categoryCounts(l))
			})
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&req.Source, "source", "", "only this `list`")
	flags.StringVar(&req.Category, "category", "", "only labels of this `category`")
	offer(flags, "category", labels.Categories...)
	flags.BoolVar(&req.Conflicts, "conflicts", false, "only addresses whose labels disagree, with all their labels")
	flags.BoolVar(&req.All, "all", false, "every label")
	flags.BoolVar(&req.History, "history", false, "the imports and removals, newest first")
	flags.StringVar(&req.Version, "at", "", "as of this `version`, or its number, from --history")
	fromEnvironment(cmd, "source", listVariable)
	return cmd
}

func categoryCounts(l *assayv1.LabelList) string {
	counts := make([]string, len(l.GetCategories()))
	for i, c := range l.GetCategories() {
		counts[i] = or(c.Category, "no category") + " " + words.Count(c.GetLabels())
	}
	return strings.Join(counts, ", ")
}

func showLabelRow(w io.Writer, l *assayv1.LabelRow) {
	note := ""
	if l.GetConflict() {
		note = " [conflict]"
	}
	fmt.Fprintf(w, "%s\t%s\t%d\t%s\t%s%s\n", words.Plain(l.GetAddress()+l.GetTxid()+l.GetCoinbaseTag()), or(l.Category, "none"),
		l.GetConfidence(), words.Plain(l.GetSource()), words.Plain(l.GetLabel()), note)
}

func showLabelChange(w io.Writer, c *assayv1.LabelChange) {
	fmt.Fprintf(w, "%s\t%s\t%s\t%s\t%s\t%s\n", c.GetLabelsVersion(), words.When(c.GetTime()), words.Plain(c.GetSource()), c.GetAction(), words.Count(c.GetAdded()), words.Count(c.GetRemoved()))
}
