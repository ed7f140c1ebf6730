package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/assay-btc/assay/internal/words"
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
	cmd.Flags().StringVar(&file, "file", "", "a list or table of seeds; - for standard input")
	return a.studying(cmd, req, func(c call) error {
		if req.Starts = c.args; file == "" {
			return nil
		}
		listed, skipped, err := readSubjects(file)
		if err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		if req.Starts = append(req.Starts, listed...); len(skipped) > 0 {
			fmt.Fprintln(a.stderr, "Warning:", skippedNote(file, "used", skipped))
		}
		return nil
	})
}

func showNetworkStudy(w io.Writer, s *assayv1.NetworkStudy) {
	fmt.Fprintf(w, "Blocks %s to %s: %s, %s\n\nTAINT\tSEEDED\tUNSPENT\tIN FEES\tTRANSACTIONS\n",
		words.Count(s.GetFrom()), words.Count(s.GetTo()), words.Counted(s.GetTransactions(), "transaction"), words.Counted(s.GetEdges(), "edge"))
	for _, t := range s.GetTaints() {
		fmt.Fprintf(w, "%s\t%s\t%s\t%s\t%s\n", t.GetName(), words.BTC(t.GetSeededSat()), words.BTC(t.GetUnspentSat()), words.BTC(t.GetFeesSat()), words.Count(t.GetTransactions()))
	}
	fmt.Fprint(w, "\nPERIOD\tNETWORK\tNODES\tDENSITY\tDIAMETER\tCLUSTERING\tCORRELATION\tGINI: IN\tOUT\tAMOUNT")
	for _, t := range s.GetTaints() {
		fmt.Fprint(w, "\t", t.GetName())
	}
	for _, p := range s.GetPeriods() {
		for _, m := range p.GetNetworks() {
			fmt.Fprintf(w, "\n%s\t%s\t%s", p.GetPeriod(), m.GetName(), words.Count(int64(m.GetNodes()+0.5)))
			taints := []*float64{m.GiniTaintP, m.GiniTaintZ}
			if len(s.GetTaints()) == 1 {
				taints = []*float64{m.GiniTaintSeeds}
			}
			for _, value := range append([]*float64{m.Density, m.Diameter, m.Clustering, m.DegreeCorrelation, m.GiniInDegree, m.GiniOutDegree, m.GiniAmount}, taints...) {
				if value == nil {
					fmt.Fprint(w, "\t-")
				} else {
					fmt.Fprintf(w, "\t%.4g", *value)
				}
			}
		}
	}
	if fmt.Fprintln(w); s.Warning != nil {
		fmt.Fprintf(w, "\n%s\n", s.GetWarning())
	}
}
