package cli

import (
	"strings"

	"github.com/spf13/cobra"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/study/measures"
)

func (a *app) studyMeasures() *cobra.Command {
	var of string
	req := new(assayv1.StudyRequest)
	cmd := &cobra.Command{
		Use: "measures [START]...", Short: "Take PageRank, cores, triangles, communities and other measures of every node",
		Long: "Take PageRank, components, cores, triangles, colours and communities of every node.\n" +
			"With starts, which are addresses or txids, also take the shortest paths from them.\n" +
			"The settings are top, table and memory_mib.",
		Example: "  assay study measures --of addresses --out results",
	}
	cmd.Flags().StringVar(&of, "of", string(measures.Defaults().Of), "the `nodes`: addresses, entities or transactions")
	offer(cmd.Flags(), "of", "addresses", "entities", "transactions")
	return a.studying(cmd, req, func(c call) error {
		if req.Starts = c.args; c.flags.Changed("of") || req.GetSettings()["of"] == "" {
			req.Settings["of"] = strings.ToLower(of)
		}
		return nil
	})
}
