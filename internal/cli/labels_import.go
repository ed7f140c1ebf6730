package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/proto"

	"github.com/assay-btc/assay/internal/embedded"
	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/labels/labelfile"
	"github.com/assay-btc/assay/internal/rpc"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

func (a *app) labelsImport() *cobra.Command {
	var o labelfile.Options
	var category string
	var whole, replace bool
	cmd := &cobra.Command{
		Use: "import FILE|FOLDER...", Short: "Import TagPacks, OFAC lists, mining pools, CSV and plain lists", Args: cobra.MinimumNArgs(1),
		Long: "Import labels, all in one step. Each file adds to the list that has its name.\n" +
			"Bad rows are reported and skipped. If a file cannot be read, nothing is imported.\n\n" +
			"The categories: " + strings.Trim(fmt.Sprint(labels.Categories), "[]") + ".",
		Example: "  assay labels import graphsense-tagpacks/packs\n  assay labels import sanctioned_addresses_XBT.txt --source ofac --replace\n" +
			"  assay labels import case-17.txt --category theft --label 'Case 17'",
		RunE: a.calling(embedded.Read, func(c call) (err error) {
			if o.Category, err = labels.CategoryNamed(category); err != nil {
				return usageError{err}
			}
			if err := labels.CheckSource(o.Source); err != nil && c.flags.Changed("source") {
				return usageError{err}
			}
			if o.Label = strings.ToValidUTF8(strings.TrimSpace(o.Label), "?"); c.flags.Changed("whole-entity") {
				o.WholeEntity = &whole
			}
			answer, err := a.importLabels(c, c.args, o, &assayv1.ImportLabelsRequest{Replace: replace})
			if err != nil {
				return err
			}
			return printer(a, a.showImport)(answer)
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&o.Source, "source", "", "the `name` of the one list for all the files (default: each file's name)")
	flags.StringVar(&category, "category", "", "the `category` of rows that have none")
	offer(flags, "category", labels.Categories...)
	flags.StringVar(&o.Label, "label", "", "the `text` for rows that have no label (default: the list's name)")
	flags.BoolVar(&whole, "whole-entity", false, "whether rows that do not say cover their address's whole entity (default: those of services)")
	flags.BoolVar(&replace, "replace", false, "drop from the list what the files no longer have")
	fromEnvironment(cmd, "source", listVariable)
	fromEnvironment(cmd, "replace", "ASSAY_LABELS_REPLACE") // ASSAY_REPLACE is a restore's
	return cmd
}

// importLabels reads the files here, so that a server is sent rows and never a path.
func (a *app) importLabels(c call, paths []string, o labelfile.Options, req *assayv1.ImportLabelsRequest) (*assayv1.ImportLabelsResponse, error) {
	files, err := labelfile.Read(c.ctx, paths, o)
	if err != nil {
		return nil, fmt.Errorf("nothing was imported: %w", err)
	}
	for _, f := range files {
		a.reportFile(f)
	}
	for _, f := range files {
		if len(f.Entries) > 0 {
			req.Lists = append(req.Lists, claimsOf(f))
		} else if req.GetReplace() && !f.Aside() {
			return nil, fmt.Errorf("nothing was imported: %s has no good row to replace a list with; `assay labels remove` empties a list", f.Path)
		}
	}
	if len(req.Lists) == 0 {
		return nil, errors.New("nothing was imported: there is no good row")
	}
	if size := proto.Size(req); size > rpc.MaxRequest {
		return nil, fmt.Errorf("nothing was imported: the labels take %d MiB, and one import at most %d; import them in parts", size>>20+1, rpc.MaxRequest>>20)
	}
	if err := a.prepareFolder(); err != nil {
		return nil, err
	}
	answer, err := c.ImportLabels(c.ctx, req)
	if err != nil {
		return nil, err
	}
	for _, f := range files {
		for _, s := range f.Skipped {
			if answer.Skipped++; len(answer.Problems) < assayv1.MaxPage {
				answer.Problems = append(answer.Problems, &assayv1.SkippedRow{File: f.Path, Line: int64(s.Line), Reason: s.Reason})
			}
		}
	}
	return answer, nil
}

// claimsOf sends each label once, however many addresses bear it.
func claimsOf(f *labelfile.File) *assayv1.ClaimList {
	list, claims := &assayv1.ClaimList{Source: f.Source}, map[labels.Label]*assayv1.Claim{}
	for _, e := range f.Entries {
		c := claims[e.Label]
		if c == nil {
			c = &assayv1.Claim{
				Label: e.Label.Label, Category: string(e.Category), Confidence: new(int32(e.Confidence)),
				WholeEntity: new(e.WholeEntity), Origin: e.Origin, Actor: e.Actor,
			}
			claims[e.Label], list.Claims = c, append(list.Claims, c)
		}
		if e.Subject.Kind() == "coinbase_tag" {
			c.CoinbaseTags = append(c.CoinbaseTags, e.Text)
		} else {
			c.Addresses = append(c.Addresses, e.Text)
		}
	}
	return list
}
