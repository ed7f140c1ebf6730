package cli

import (
	"github.com/spf13/cobra"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

func (a *app) studyNetwork() *cobra.Command {
	req := new(assayv1.StudyRequest)
	var file string
	cmd := &cobra.Command{
		Use: "network [TXID[:VOUT]|ADDRESS]...", Short: "Spread taint from seeds, and measure their sub-networks month by month",
		Long: "Spread haircut taint from the P and Z coinbases, or from your own seeds, and compare the sub-networks\n" +
			"that descend from them with the whole network of transactions, month by month.",
		Example: "  assay study network --to 100000 --out results\n  assay study network --file seeds.csv --set period_blocks=144",
	}
	cmd.Flags().StringVar(&file, "file", "", "a `file` with a list or table of seeds; - for standard input")
	return a.studying(cmd, req, func(c call) error {
		if req.Starts = c.args; file == "" {
			return nil
		}
		listed, err := a.readSubjects(file, "used")
		req.Starts = append(req.Starts, listed...)
		return err
	})
}
