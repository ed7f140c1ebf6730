package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/assay-btc/assay/internal/embedded"
	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/elliptic"
)

func (a *app) ellipticMatch() *cobra.Command {
	var out string
	var importLabels bool
	cmd := &cobra.Command{
		Use: "match DIR", Short: "Find each row's transaction in the scanned chain", Args: cobra.ExactArgs(1),
		Long: "Find each row's transaction in the scanned chain, print it, and add it to a file of matches.\n" +
			"A row that more than one transaction fits stays unmatched.",
		Example: "  assay elliptic match elliptic_bitcoin_dataset --import-labels",
		RunE: a.calling(embedded.Read, func(c call) error {
			set, answer, err := matchElliptic(c, c.args[0])
			if err != nil {
				return err
			}
			err = table(a, answer.GetMatches(), "ID\tTXID", func(w io.Writer, m *assayv1.EllipticMatch) { fmt.Fprintf(w, "%d\t%s\n", m.GetId(), m.GetTxid()) })
			a.remark("Matched %s of %s: %s ambiguous, %s not found, %s with no sign of being in the scanned blocks.", words.Count(int64(len(answer.GetMatches()))),
				words.Counted(len(set.Keys), "row"), words.Count(answer.GetAmbiguous()), words.Count(answer.GetNotFound()), words.Count(answer.GetNotLocated()))
			if err != nil || len(answer.GetMatches()) == 0 {
				return err
			}
			err = a.saveMatches(c.args[0], out, answer.GetMatches())
			if importLabels {
				err = errors.Join(err, a.importClasses(c, set, answer.GetMatches()))
			}
			return err
		}),
	}
	cmd.Flags().StringVar(&out, "out", "", "the `file` of matches (default: "+elliptic.MatchesFile+" beside the data)")
	cmd.Flags().BoolVar(&importLabels, "import-labels", false, "store the matched rows' classes as transaction labels, for training")
	return cmd
}

// matchElliptic reads the files here, so that a server is sent rows and never a path.
func matchElliptic(c call, dir string) (*dataset.Set, *assayv1.MatchEllipticResponse, error) {
	set, rows, err := recoverElliptic(c.ctx, dir)
	if err != nil {
		return nil, nil, err
	}
	if err := elliptic.CheckSize(len(rows), len(set.Graph.Edges)); err != nil {
		return nil, nil, err
	}
	req := &assayv1.MatchEllipticRequest{Rows: rows}
	for _, e := range set.Graph.Edges {
		req.Edges = append(req.Edges, e.From, e.To)
	}
	answer, err := c.MatchElliptic(c.ctx, req)
	return set, answer, err
}

// saveMatches only warns if the data's folder is read-only, since the matches have been printed.
func (a *app) saveMatches(dir, out string, matches []*assayv1.EllipticMatch) error {
	path := out
	if path == "" {
		dir, err := elliptic.Folder(dir)
		if err != nil {
			return err
		}
		path = filepath.Join(dir, elliptic.MatchesFile)
	}
	txids := make(map[uint64]string, len(matches))
	for _, m := range matches {
		txids[m.GetId()] = m.GetTxid()
	}
	held, err := elliptic.AddMatches(path, txids)
	switch {
	case err == nil:
		a.remark("%s now has %s.", words.Plain(path), words.Counted(held, "match"))
	case out == "" && (errors.Is(err, os.ErrPermission) || errors.Is(err, syscall.EROFS)):
		a.remark("The data's folder is read-only, so the matches were not saved; name a file with --out.")
	default:
		return fmt.Errorf("the matches were not saved; name another file with --out: %w", err)
	}
	return nil
}

func (a *app) importClasses(c call, set *dataset.Set, matches []*assayv1.EllipticMatch) error {
	claim := func(label string, category labels.Category) *assayv1.Claim {
		return &assayv1.Claim{
			Label: label, Category: string(category), WholeEntity: new(false),
			Origin: "Elliptic data set (www.elliptic.co), CC BY-NC-ND 4.0; transaction matched by Assay",
		}
	}
	claims := []*assayv1.Claim{
		dataset.Licit:   claim("Licit, according to Elliptic", labels.TrainingLicit),
		dataset.Illicit: claim("Illicit, according to Elliptic", labels.TrainingIllicit),
	}
	classOf := map[uint64]int32{}
	for _, row := range dataset.Labelled(set.Y) {
		classOf[set.Keys[row]] = set.Y[row]
	}
	for _, m := range matches {
		if class, has := classOf[m.GetId()]; has {
			claims[class].Addresses = append(claims[class].Addresses, m.GetTxid())
		}
	}
	illicit, licit := len(claims[dataset.Illicit].GetAddresses()), len(claims[dataset.Licit].GetAddresses())
	if illicit+licit == 0 {
		a.remark("No matched row has a class, so no label was imported.")
		return nil
	}
	claims = slices.DeleteFunc(claims, func(c *assayv1.Claim) bool { return len(c.GetAddresses()) == 0 })
	if _, err := c.ImportLabels(c.ctx, &assayv1.ImportLabelsRequest{Lists: []*assayv1.ClaimList{{Source: "elliptic", Claims: claims}}}); err != nil {
		return err
	}
	a.remark("Imported %s illicit and %s licit transactions into the list elliptic.", words.Count(int64(illicit)), words.Count(int64(licit)))
	return nil
}
