package web

import (
	"cmp"
	"slices"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/gateway/canvas"
	"github.com/assay-btc/assay/services/gateway/web/picture"
)

// printedFlows bounds each strand's table.
const printedFlows = 200

// caseBasis is what a case's drawing rests on.
type caseBasis struct {
	*assayv1.Basis
	// Tip is the hash of the block at Height.
	Tip string
}

// caseView is the dot of the "case-evidence" template.
type caseView struct {
	Title string
	Basis caseBasis
	Case  *assayv1.Case
	// Picture is nil for an empty drawing.
	Picture *picture.Picture
	Strands []strandView
	Labels  []labelledRow
}

type strandView struct {
	*assayv1.Strand
	Rows []printedFlow
}

type printedFlow struct {
	*assayv1.TracedOutput
	Ending string
}

type labelledRow struct {
	Subject string
	Labels  []*assayv1.Label
}

// caseEvidence loads a case as it was saved, for a report.
func (c client) caseEvidence(id string) (*caseView, error) {
	saved, err := c.api.GetCase(c.ctx, &assayv1.CaseRequest{Id: id})
	if err != nil {
		return nil, err
	}
	return viewOfCase(saved), nil
}

func viewOfCase(saved *assayv1.Case) *caseView {
	d := saved.GetDrawing()
	v := &caseView{Title: saved.GetTitle(), Basis: caseBasis{d.GetBasis(), d.GetTipHash()}, Case: saved}
	seen := map[string]bool{}
	label := func(subject string, labels []*assayv1.Label) {
		if len(labels) > 0 && !seen[subject] {
			seen[subject], v.Labels = true, append(v.Labels, labelledRow{subject, labels})
		}
	}
	for _, s := range d.GetStrands() {
		rows := largestFlows(s.GetFlows())
		v.Strands = append(v.Strands, strandView{s, rows})
		for _, row := range rows {
			label(row.GetAddress(), row.GetLabels())
		}
	}
	nodes, edges := outline(saved)
	for _, n := range nodes {
		if n.Kind != canvas.Fan {
			label(cmp.Or(n.GetAddress(), n.Id), n.Labels)
		}
	}
	if len(nodes) > 0 {
		v.Picture = casePicture(nodes, edges, d.GetStrands())
	}
	return v
}

// largestFlows keeps the flows with the most taint, in their order.
func largestFlows(flows []*assayv1.TracedOutput) (rows []printedFlow) {
	largest := slices.SortedStableFunc(slices.Values(flows), func(a, b *assayv1.TracedOutput) int { return cmp.Compare(b.TaintSat, a.TaintSat) })
	largest = largest[:min(len(largest), printedFlows)]
	for _, f := range flows {
		if slices.Contains(largest, f) {
			rows = append(rows, printedFlow{f, canvas.Ending(f.GetReason())})
		}
	}
	return rows
}
