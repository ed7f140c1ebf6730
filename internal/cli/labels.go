package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/assay-btc/assay/internal/embedded"
	"github.com/assay-btc/assay/internal/sheet"
	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

func (a *app) labels() *cobra.Command {
	return group("labels", "Import, list and remove the labels that say who is behind addresses",
		"  assay labels import sanctioned_addresses_XBT.txt --source ofac\n  assay labels list", a.labelsImport(), a.labelsList(), a.labelsRemove())
}

// listVariable stands in for ASSAY_SOURCE, which names a server's blocks.
const listVariable = "ASSAY_LABELS_SOURCE"

func (a *app) labelsRemove() *cobra.Command {
	var source string
	cmd := &cobra.Command{
		Use: "remove [LIST|ADDRESS|TXID]...", Short: "Withdraw whole lists, or the labels of some addresses",
		Long: "Withdraw whole lists, or the labels of some addresses: from the lists that are named, or else from all.\n" +
			"The history keeps what is removed.",
		Example: "  assay labels remove ofac\n  assay labels remove 12cbQLTFMXRnSzktFkuoG3eHoMeFtpTu3S --source cases",
		RunE: a.calling(embedded.Read, func(c call) error {
			req := new(assayv1.RemoveLabelsRequest)
			if source != "" {
				req.Sources = []string{source}
			}
			for _, arg := range c.args {
				// With --source, a mistyped address must not leave the whole list to be removed.
				if source != "" || sheet.LooksLikeAddress(sheet.Trim(arg)) {
					req.Addresses = append(req.Addresses, arg)
				} else {
					req.Sources = append(req.Sources, arg)
				}
			}
			answer, err := c.RemoveLabels(c.ctx, req)
			if err != nil {
				return asUsage(err)
			}
			return printer(a, func(w io.Writer, r *assayv1.RemoveLabelsResponse) {
				fmt.Fprintf(w, "Removed\t%s\nVersion\t%s\n", words.Count(r.GetRemoved()), r.GetLabelsVersion())
			})(answer)
		}),
	}
	cmd.Flags().StringVar(&source, "source", "", "the `list` to remove, or to remove the addresses from")
	fromEnvironment(cmd, "source", listVariable)
	return cmd
}

// showLabels adds a line for each label to a table of names and values.
func showLabels(w io.Writer, labels []*assayv1.Label) {
	for _, l := range labels {
		fmt.Fprintf(w, "Label\t%s (%s), from %s, confidence %d", words.Plain(l.GetLabel()), or(l.Category, "no category"), words.Plain(l.GetSource()), l.GetConfidence())
		if l.Via != nil {
			fmt.Fprintf(w, ", through %s of the same entity", l.GetVia())
		}
		fmt.Fprintln(w)
	}
}
