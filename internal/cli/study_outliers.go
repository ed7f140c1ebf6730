package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

const outliersShown = 5

func (a *app) studyOutliers() *cobra.Command {
	return a.studying(&cobra.Command{
		Use: "outliers", Short: "Cluster the payments between entities, and rank the odd ones", Args: cobra.NoArgs,
		Long: "Cluster the payments between entities, and rank those that lie farthest from their centre. Each is a lead, not proof.\n\n" +
			"Settings: method (kmeans, fuzzy, cure, single, complete or ward), k, variance, sample, tree_sample, top, per_entity and memory_mib.",
		Example: "  assay study outliers --out results\n  assay study outliers --set method=ward,k=12\n  assay findings --kind outlier",
	}, new(assayv1.StudyRequest), nil)
}

func showOutliers(w io.Writer, s *assayv1.OutlierStudy) {
	if len(s.GetOutliers()) == 0 {
		return
	}
	for _, o := range s.GetOutliers()[:min(outliersShown, len(s.GetOutliers()))] {
		fmt.Fprintf(w, "%s  block %d\n", o.GetTxid(), o.GetHeight())
		showOutlier(w, o)
	}
	fmt.Fprintf(w, "\nEach is a lead, not proof. `findings --kind outlier` lists the latest study's; this one has %d.\n", len(s.GetOutliers()))
}
