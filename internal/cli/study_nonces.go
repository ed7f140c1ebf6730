package cli

import (
	"github.com/spf13/cobra"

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
