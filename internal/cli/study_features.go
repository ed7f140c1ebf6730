package cli

import (
	"strings"

	"github.com/spf13/cobra"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

func (a *app) studyFeatures() *cobra.Command {
	req := new(assayv1.StudyRequest)
	var groups []string
	cmd := &cobra.Command{
		Use: "features [addresses|transactions]", Short: "Write the features that models read as Parquet",
		Args: cobra.MaximumNArgs(1), ValidArgs: []string{"addresses", "transactions"},
		Example: "  assay study features addresses --out tables\n  assay study features transactions --features local,hop --from 830000 --out tables",
	}
	cmd.Flags().StringSliceVar(&groups, "features", nil, "`groups` of features, as in train (default: those that need no whole graph)")
	offer(cmd.Flags(), "features", featureGroups...)
	return a.studying(cmd, req, func(c call) error {
		if len(c.args) > 0 {
			req.Settings["of"] = strings.ToLower(c.args[0])
		}
		if len(groups) > 0 {
			req.Settings["groups"] = strings.Join(groups, ",")
		}
		return nil
	})
}
