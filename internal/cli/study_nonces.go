package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

func (a *app) studyNonces() *cobra.Command {
	req := new(assayv1.StudyRequest)
	return a.studying(&cobra.Command{
		Use: "nonces [HEADERS_FILE]", Short: "Find digits of blocks' nonces that are too frequent", Args: cobra.MaximumNArgs(1),
		Long: "Test each digit of the nonces, month by month, and count the P and Z sets, in the graph or in a file\n" +
			"of 80-byte headers, raw or hexadecimal. --from gives the first height of a file that does not tell it.",
		Example: "  assay study nonces --out results\n  assay study nonces headers.bin --from 30000",
	}, req, func(c call) (err error) {
		if len(c.args) > 0 {
			req.File, err = a.place(c.args[0])
		}
		return err
	})
}

func showNonceStudy(w io.Writer, s *assayv1.NonceStudy) {
	fmt.Fprint(w, words.Counted(s.GetBlocks(), "block"))
	if s.From != nil {
		fmt.Fprintf(w, ", heights %s to %s", words.Count(s.GetFrom()), words.Count(s.GetTo()))
	}
	fmt.Fprint(w, "\n\nSET\tBLOCKS\tSHARE\tCHANCE\n")
	for _, set := range s.GetSets() {
		fmt.Fprintf(w, "%s\t%s\t%.2f%%\t%.2f%%\n", set.GetName(), words.Count(set.GetBlocks()), 100*set.GetShare(), 100*set.GetChance())
	}
	fmt.Fprintf(w, "\n%s at the level %g, corrected for %s.\n", words.Counted(len(s.GetAnomalies()), "anomaly"), s.GetAlpha(), words.Counted(s.GetTests(), "test"))
	if len(s.GetAnomalies()) > 0 {
		fmt.Fprintln(w, "DIGIT\tVALUES\tPERIODS\tSHARE\tCHANCE\tLOG10 P-VALUE\tSET")
	}
	for _, a := range s.GetAnomalies() {
		fmt.Fprintf(w, "%d\t%s\t%s to %s\t%.2f%%\t%.2f%%\t%.1f\t%s\n",
			a.GetDigit(), a.GetValues(), a.GetFirstPeriod(), a.GetLastPeriod(), 100*a.GetShare(), 100*a.GetChance(), a.GetLog10P(), or(a.Set, "-"))
	}
	fmt.Fprintf(w, "\n%s\n", s.GetWarning())
}
