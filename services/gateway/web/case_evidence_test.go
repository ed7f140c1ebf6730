package web

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/encoding/protojson"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/gateway/canvas"
)

func TestACasesEvidenceIsWholeAndItsWordsStayText(t *testing.T) {
	text, err := os.ReadFile("../../../internal/cases/testdata/format1.json")
	require.NoError(t, err)
	c := new(assayv1.Case)
	require.NoError(t, protojson.Unmarshal(text, c))
	view, html := viewOfCase(c), new(strings.Builder)
	require.NoError(t, templates().ExecuteTemplate(html, "case-evidence", view))
	require.Len(t, view.Picture.Boxes, len(c.Drawing.Nodes))
	for _, s := range c.Drawing.Strands {
		require.Contains(t, html.String(), "<pre>"+s.Command+"</pre>")
		for _, f := range s.Flows {
			require.Contains(t, html.String(), fmt.Sprint(f.Txid, ":", f.Vout))
			require.Contains(t, html.String(), f.GetAddress())
		}
	}
	for _, want := range []string{"Ask &lt;b&gt;them&lt;/b&gt;", "A guess: the funds", `class="flow guessed"`, "assay-demo", "mixer_hours"} {
		require.Contains(t, html.String(), want)
	}
	require.NotContains(t, html.String(), "<button")
}

func TestAHugeDrawingPrintsTheWayToItsNote(t *testing.T) {
	d := &assayv1.Drawing{Strands: []*assayv1.Strand{{Start: "1"}}}
	for i := 1; i < 2048; i++ { // a binary tree, in which later nodes have less
		d.Nodes = append(d.Nodes, &assayv1.DrawnNode{Id: fmt.Sprint(i), Marks: []*assayv1.Mark{{TaintSat: int64(5000 - i)}}})
		if i > 1 {
			d.Edges = append(d.Edges, &assayv1.DrawnEdge{From: fmt.Sprint(i / 2), To: fmt.Sprint(i), TaintSat: int64(5000 - i)})
		}
	}
	canvas.Layout(d.Nodes, d.Edges)
	p := viewOfCase(&assayv1.Case{Drawing: d, NodeNotes: []*assayv1.NodeNote{{Node: "2047", Text: "here"}}}).Picture
	var shown []string
	for _, b := range p.Boxes {
		shown = append(shown, b.Tip)
	}
	require.Subset(t, shown, strings.Fields("1 3 7 15 31 63 127 255 511 1023 2047"))
	require.LessOrEqual(t, len(shown), printedNodes)
	require.LessOrEqual(t, p.Width, 800.0)
}
