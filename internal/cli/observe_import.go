package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/assay-btc/assay/internal/embedded"
	"github.com/assay-btc/assay/internal/relays"
	"github.com/assay-btc/assay/internal/relays/logfile"
	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// reportedRows is how many bad rows of a log are named.
const reportedRows = 10

func (a *app) observeImport() *cobra.Command {
	var listener string
	keep := lifetime(relays.DefaultKeep)
	cmd := &cobra.Command{
		Use: "import FILE...", Short: "Import listeners' logs", Args: cobra.MinimumNArgs(1),
		Long: "Import tables with the columns txid, peer and seen, and if known peers and listener, one file after another.\n" +
			"Bad rows are reported and skipped. Importing a log again adds only what is new.",
		Example: "  assay observe import oslo.csv --keep 7d",
		RunE: a.calling(embedded.Read, func(c call) error {
			if _, err := relays.ParseListener(listener); err != nil && c.flags.Changed("listener") {
				return usageError{err}
			}
			sum := new(assayv1.ImportRelaysResponse)
			for i, path := range c.args {
				if err := a.importLog(c, path, listener, keep, sum); err != nil && i > 0 {
					return fmt.Errorf("%s: %w (the files before it are imported)", path, err)
				} else if err != nil {
					return fmt.Errorf("%s: %w", path, err)
				}
			}
			return printer(a, func(w io.Writer, r *assayv1.ImportRelaysResponse) {
				fmt.Fprintf(w, "Imported\t%s\nKnown already\t%s\nExpired\t%s\nSkipped\t%s\n", words.Count(r.GetImported()), words.Count(r.GetKnown()), words.Count(r.GetExpired()), words.Count(r.GetSkipped()))
			})(sum)
		}),
	}
	cmd.Flags().StringVar(&listener, "listener", "", "the `name` for rows that give none (default: the file's name)")
	keep.addFlag(cmd)
	return cmd
}

func (a *app) importLog(c call, path, listener string, keep lifetime, sum *assayv1.ImportRelaysResponse) error {
	skipped := 0
	records, err := logfile.Read(path, cmp.Or(listener, strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))), time.Now(), func(line int, why error) {
		if skipped++; skipped <= reportedRows {
			fmt.Fprintf(a.stderr, "Skipped %s, line %d: %v\n", words.Plain(path), line, why)
		}
	})
	if sum.Skipped += int64(skipped); err != nil {
		return err
	} else if len(records) == 0 && skipped > 0 {
		return errors.New("there is no good row")
	}
	if err := a.prepareFolder(); err != nil {
		return err
	}
	// In order of time, a call rewrites at most one hour of the last.
	slices.SortFunc(records, func(a, b relays.Record) int { return cmp.Compare(a.Seen, b.Seen) })
	return sendRelays(c.ctx, c, records, keep, sum)
}
