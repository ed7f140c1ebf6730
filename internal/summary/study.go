package summary

import (
	"cmp"
	"fmt"

	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// Study sums up a study's result. Its outliers, if it has any, are the caller's to list after that.
func Study(s *assayv1.Study) []Part {
	switch r := s.GetResult().(type) {
	case *assayv1.Study_Features:
		var p Part
		p.say("%s of %s, with %s each.", words.Counted(r.Features.GetRows(), "row"), r.Features.GetOf(), words.Counted(len(r.Features.GetColumns()), "feature"))
		return []Part{p}
	case *assayv1.Study_Measures:
		return measures(r.Measures)
	case *assayv1.Study_Network:
		return network(r.Network)
	case *assayv1.Study_Nonces:
		return nonces(r.Nonces)
	case *assayv1.Study_Outliers:
		return outliers(r.Outliers)
	}
	return nil
}

func measures(s *assayv1.MeasureStudy) []Part {
	var p Part
	p.say("The %s of blocks %d to %d", s.GetOf(), s.GetFrom(), s.GetTo())
	nodes := words.Count(s.GetNodes())
	if s.GetJunctions() > 0 {
		nodes += fmt.Sprintf(", and %s for large transactions", words.Counted(s.GetJunctions(), "junction"))
	}
	p.row("nodes", nodes)
	p.row("edges", words.Count(s.GetEdges()))
	p.row("components", words.Count(s.GetComponents())+", the largest of "+words.Counted(s.GetLargestComponent(), "node"))
	p.row("top core", fmt.Sprintf("%d, of %s", s.GetTopCore(), words.Counted(s.GetTopCoreNodes(), "node")))
	p.row("triangles", words.Count(s.GetTriangles()))
	p.row("colours", words.Count(s.GetColours()))
	p.row("communities", fmt.Sprintf("%s, the largest of %s; modularity %.3f", words.Count(s.GetCommunities()), words.Counted(s.GetLargestCommunity(), "node"), s.GetModularity()))
	reach := func(name string, r *assayv1.MeasuredReach) {
		if r != nil {
			p.row(name, words.Counted(r.GetNodes(), "node")+", within "+words.Counted(r.GetFarthest(), "step"))
		}
	}
	reach("from the starts", s.GetDistance())
	reach("downstream", s.GetDownstream())
	top := Part{Head: []string{"Node", "PageRank", "In", "Out", "Core", "Triangles", "Community"}, Named: true}
	for _, n := range s.GetTop() {
		top.row(n.GetId(), fmt.Sprintf("%.3g", n.GetPagerank()), words.Count(n.GetInDegree()), words.Count(n.GetOutDegree()),
			fmt.Sprint(n.GetCore()), words.Count(n.GetTriangles()), fmt.Sprint(n.GetCommunity()))
	}
	return []Part{p, top}
}

func network(s *assayv1.NetworkStudy) []Part {
	var size, warning Part
	size.say("Blocks %s to %s: %s, %s", words.Count(s.GetFrom()), words.Count(s.GetTo()), words.Counted(s.GetTransactions(), "transaction"), words.Counted(s.GetEdges(), "edge"))
	taints := Part{Head: []string{"Taint", "Seeded", "Unspent", "In fees", "Transactions"}}
	periods := Part{Head: []string{"Period", "Network", "Nodes", "Density", "Diameter", "Clustering", "Correlation", "Gini: in", "out", "amount"}}
	for _, t := range s.GetTaints() {
		taints.row(t.GetName(), words.BTC(t.GetSeededSat()), words.BTC(t.GetUnspentSat()), words.BTC(t.GetFeesSat()), words.Count(t.GetTransactions()))
		periods.Head = append(periods.Head, t.GetName())
	}
	for _, p := range s.GetPeriods() {
		for _, m := range p.GetNetworks() {
			cells, ginis := []string{p.GetPeriod(), m.GetName(), words.Count(int64(m.GetNodes() + 0.5))}, []*float64{m.GiniTaintP, m.GiniTaintZ}
			if len(s.GetTaints()) == 1 {
				ginis = []*float64{m.GiniTaintSeeds}
			}
			for _, value := range append([]*float64{m.Density, m.Diameter, m.Clustering, m.DegreeCorrelation, m.GiniInDegree, m.GiniOutDegree, m.GiniAmount}, ginis...) {
				cells = append(cells, defined("%.4g", value))
			}
			periods.row(cells...)
		}
	}
	if s.Warning != nil {
		warning.say("%s", s.GetWarning())
	}
	return []Part{size, taints, periods, warning}
}

func nonces(s *assayv1.NonceStudy) []Part {
	share := func(of float64) string { return fmt.Sprintf("%.2f%%", 100*of) }
	size := words.Counted(s.GetBlocks(), "block")
	if s.From != nil {
		size += fmt.Sprintf(", heights %s to %s", words.Count(s.GetFrom()), words.Count(s.GetTo()))
	}
	sets := Part{Head: []string{"Set", "Blocks", "Share", "Chance"}}
	for _, set := range s.GetSets() {
		sets.row(set.GetName(), words.Count(set.GetBlocks()), share(set.GetShare()), share(set.GetChance()))
	}
	odd := Part{Head: []string{"Digit", "Values", "Periods", "Share", "Chance", "Log10 p-value", "Set"}}
	odd.say("%s at the level %g, corrected for %s.", words.Counted(len(s.GetAnomalies()), "anomaly"), s.GetAlpha(), words.Counted(s.GetTests(), "test"))
	for _, a := range s.GetAnomalies() {
		odd.row(fmt.Sprint(a.GetDigit()), a.GetValues(), a.GetFirstPeriod()+" to "+a.GetLastPeriod(), share(a.GetShare()), share(a.GetChance()),
			fmt.Sprintf("%.1f", a.GetLog10P()), cmp.Or(a.GetSet(), "-"))
	}
	return []Part{{Lines: []string{size}}, sets, odd, {Lines: []string{s.GetWarning()}}}
}

func outliers(s *assayv1.OutlierStudy) []Part {
	var size, lead Part
	size.say("Payments between entities in blocks %d to %d: %s", s.GetFrom(), s.GetTo(), words.Count(s.GetPayments()))
	size.say("Left out: %s, and %s with an unknown input", words.Counted(s.GetCoinjoins(), "CoinJoin"), words.Counted(s.GetUnknownSenders(), "transaction"))
	if s.GetSampled() == 0 {
		size.say("That is too few payments to tell which are odd.")
		return []Part{size}
	}
	size.say("Clustered: %s of them, in %s that hold %.0f%% of the variance of %d columns",
		words.Count(s.GetSampled()), words.Counted(s.GetComponents(), "component"), 100*s.GetVariance(), len(s.GetColumns()))
	quality := Part{Head: []string{"Method", "k", "Centres", "Mean distance", "ROC AUC"}}
	for _, q := range s.GetQuality() {
		if q.GetK() == s.GetK() {
			quality.row(q.GetMethod(), fmt.Sprint(q.GetK()), fmt.Sprint(q.GetCentres()), fmt.Sprintf("%.2f", q.GetMeanDistance()), Figure(q.RocAuc))
		}
	}
	if len(s.GetOutliers()) == 0 {
		lead.say("No payment stands out.")
	} else {
		lead.say("Farthest from a centre of %s, where the mean is %.1f:", s.GetMethod(), s.GetMeanDistance())
	}
	return []Part{size, quality, lead}
}
