package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/assay-btc/assay/internal/words"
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

func showOutlierStudy(w io.Writer, s *assayv1.OutlierStudy) {
	fmt.Fprintf(w, "Payments between entities in blocks %d to %d: %s\n", s.GetFrom(), s.GetTo(), words.Count(s.GetPayments()))
	fmt.Fprintf(w, "Left out: %s, and %s with an unknown input\n", words.Counted(s.GetCoinjoins(), "CoinJoin"), words.Counted(s.GetUnknownSenders(), "transaction"))
	if s.GetSampled() == 0 {
		fmt.Fprintln(w, "That is too few payments to tell which are odd.")
		return
	}
	fmt.Fprintf(w, "Clustered: %s of them, in %s that hold %.0f%% of the variance of %d columns\n\n",
		words.Count(s.GetSampled()), words.Counted(s.GetComponents(), "component"), 100*s.GetVariance(), len(s.GetColumns()))
	rows := columns(w)
	fmt.Fprintln(rows, "METHOD\tK\tCENTRES\tMEAN DISTANCE\tROC AUC")
	for _, q := range s.GetQuality() {
		auc := "-"
		if q.RocAuc != nil {
			auc = fmt.Sprintf("%.3f", q.GetRocAuc())
		}
		if q.GetK() == s.GetK() {
			fmt.Fprintf(rows, "%s\t%d\t%d\t%.2f\t%s\n", q.GetMethod(), q.GetK(), q.GetCentres(), q.GetMeanDistance(), auc)
		}
	}
	rows.Flush()
	if len(s.GetOutliers()) == 0 {
		fmt.Fprintln(w, "\nNo payment stands out.")
		return
	}
	fmt.Fprintf(w, "\nFarthest from a centre of %s, where the mean is %.1f:\n", s.GetMethod(), s.GetMeanDistance())
	for _, o := range s.GetOutliers()[:min(outliersShown, len(s.GetOutliers()))] {
		fmt.Fprintf(w, "%s  block %d\n", o.GetTxid(), o.GetHeight())
		showOutlier(w, o)
	}
	fmt.Fprintf(w, "\nEach is a lead, not proof. `findings --kind outlier` lists the latest study's; this one has %d.\n", len(s.GetOutliers()))
}

func showOutlier(w io.Writer, o *assayv1.Outlier) {
	const nameless = "a script with no address"
	fmt.Fprintf(w, "  %s from %s to %s, at distance %.1f\n", words.BTC(o.GetAmountSat()), or(o.Sender, nameless), or(o.Recipient, nameless), o.GetDistance())
	for _, c := range o.GetOddColumns() {
		fmt.Fprintf(w, "  %3.0f%%  %s\n", 100*c.GetShare(), c.GetReason())
	}
}
