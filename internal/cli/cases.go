package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/assay-btc/assay/internal/embedded"
	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

func (a *app) cases() *cobra.Command {
	const example = "case-20240220-093000-k3v7qa"
	return group("cases", "List, show and remove the cases saved from the trace canvas", "  assay cases list",
		&cobra.Command{
			Use: "list", Short: "List the cases, newest first", Example: "  assay cases list --json", Args: cobra.NoArgs,
			RunE: a.calling(embedded.Read, a.listCases),
		},
		&cobra.Command{
			Use: "show ID...", Short: "Show cases; with --json, their drawings too", Example: "  assay cases show " + example, Args: cobra.MinimumNArgs(1),
			RunE: a.calling(embedded.Read, func(c call) error {
				return each(a, c.args, func(id string) (*assayv1.Case, error) { return c.GetCase(c.ctx, &assayv1.CaseRequest{Id: id}) }, showCase)
			}),
		},
		&cobra.Command{
			Use: "remove ID...", Short: "Delete cases", Example: "  assay cases remove " + example, Args: cobra.MinimumNArgs(1),
			RunE: a.calling(embedded.Read, func(c call) error {
				return each(a, c.args, func(id string) (*assayv1.Case, error) { return c.RemoveCase(c.ctx, &assayv1.CaseRequest{Id: id}) },
					func(w io.Writer, gone *assayv1.Case) {
						fmt.Fprintf(w, "Removed %s: %s\n", gone.GetId(), words.Plain(gone.GetTitle()))
					})
			}),
		})
}

func (a *app) listCases(c call) error {
	var all []*assayv1.Case
	for req := new(assayv1.ListCasesRequest); ; {
		page, err := c.ListCases(c.ctx, req)
		if err != nil {
			return err
		}
		if all, req.Page = append(all, page.GetCases()...), page.GetNextPage(); req.Page == "" {
			break
		}
	}
	return table(a, all, "CASE\tSAVED\tBY\tTITLE", func(w io.Writer, c *assayv1.Case) {
		fmt.Fprintf(w, "%s\t%s\t%s\t%s\n", c.GetId(), words.When(c.GetSaved()), words.Plain(c.GetSavedBy()), words.Plain(c.GetTitle()))
	})
}

func showCase(w io.Writer, c *assayv1.Case) {
	row := func(name, text string) {
		for line := range strings.Lines(text) {
			fmt.Fprintf(w, "%s\t%s\n", name, words.Plain(strings.TrimRight(line, "\r\n")))
			name = ""
		}
	}
	d := c.GetDrawing()
	row("Case", c.GetId())
	row("Title", c.GetTitle())
	row("Saved", words.When(c.GetSaved())+" by "+c.GetSavedBy())
	row("Drawn at", fmt.Sprintf("block %d, %s", d.GetBasis().GetHeight(), d.GetTipHash()))
	row("Digest", d.GetBasis().GetDigest())
	row("Notes", c.GetNotes())
	for _, note := range c.GetNodeNotes() {
		row("Note on", note.GetNode()+"\n"+note.GetText())
	}
	for _, s := range d.GetStrands() {
		name, sum := "Traced", s.GetSummary()
		if s.PickedAt != nil {
			name = "Guessed"
		}
		row(name, fmt.Sprintf("%s %s from %s", words.BTC(sum.GetStartSat()), sum.GetDirection(), s.GetStart()))
		for _, r := range sum.GetReasons() {
			row("  "+r.GetReason(), words.BTC(r.GetTaintSat())+" in "+words.Counted(r.GetOutputs(), "output"))
		}
		row("  command", s.GetCommand())
	}
	row("Caution", strings.Join(append(d.GetCautions(), c.GetChanges()...), "\n"))
}
