package web_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/btcsuite/btcd/wire/v2"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/assay-btc/assay/e2e/browser"
	"github.com/assay-btc/assay/e2e/craft"
	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/internal/simulate/truth"
	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// send posts a message to the API, as the canvas does.
func (v visitor) send(route string, m proto.Message) answer {
	body, err := protojson.Marshal(m)
	require.NoError(v.TB, err)
	return v.do(http.MethodPost, "/api/v1/"+route, bytes.NewReader(body))
}

func (v visitor) into(m proto.Message, a answer) {
	v.TB.Helper()
	require.Equal(v.TB, http.StatusOK, a.Status, a.Body)
	require.NoError(v.TB, protojson.Unmarshal([]byte(a.Body), m))
}

func (v visitor) draw(req *assayv1.DrawTraceRequest) *assayv1.Drawing {
	v.TB.Helper()
	d := new(assayv1.Drawing)
	v.into(d, v.send("drawings", req))
	return d
}

func drawnNode(d *assayv1.Drawing, id string) *assayv1.DrawnNode {
	if at := slices.IndexFunc(d.Nodes, func(n *assayv1.DrawnNode) bool { return n.Id == id }); at >= 0 {
		return d.Nodes[at]
	}
	return nil
}

// laundering is the route of a theft that the demo has planted through a mixer.
type laundering struct{ stolen, deposit, payout, cashed truth.Leg }

func legID(l truth.Leg) string { return fmt.Sprint(l.Txid, ":", l.Vout) }

func (s *site) laundering() laundering {
	planted := s.planted()
	at := slices.IndexFunc(planted.Thefts, func(t truth.Theft) bool { return t.Mixer != "" })
	require.GreaterOrEqual(s.TB, at, 0)
	route := planted.Thefts[at].Route
	deposit := slices.IndexFunc(route, func(l truth.Leg) bool { return l.Step == truth.MixerDeposit })
	return laundering{route[0], route[deposit], route[deposit+1], route[len(route)-1]}
}

func TestAPickIsDrawnAsAGuessEitherWay(t *testing.T) {
	t.Parallel()
	s := demo(t)
	v, theft := s.as(reader), s.laundering()
	for way, legs := range map[string][3]truth.Leg{
		"forward":  {theft.stolen, theft.payout, theft.cashed},
		"backward": {theft.cashed, theft.deposit, theft.stolen},
	} {
		req := &assayv1.DrawTraceRequest{Start: legID(legs[0]), Backward: way == "backward", Unfolded: true}
		pick, end := legID(legs[1]), legID(legs[2])
		d := v.draw(req)
		require.Nil(t, drawnNode(d, pick), "taint crossed the mixer")
		mixer := d.Nodes[slices.IndexFunc(d.Nodes, func(n *assayv1.DrawnNode) bool { return n.Kind == "mixer" })].Id

		req.Steps = []*assayv1.DrawStep{{Action: "pick", Node: end, Mixer: mixer}}
		refused := v.draw(req)
		require.Len(t, refused.Strands, 1, "only a candidate can be picked")
		require.Contains(t, strings.Join(refused.Cautions, " "), "Left out: 1 step")

		req.Steps = []*assayv1.DrawStep{{Action: "pick", Node: pick, Mixer: mixer}, {Action: way + "-all", Node: pick}}
		picked := v.draw(req)
		require.NotNil(t, drawnNode(picked, end), way)
		require.True(t, proto.Equal(d.Strands[0], picked.Strands[0]), "a guess changed the proven amounts")
		require.Equal(t, mixer, picked.Strands[1].GetPickedAt())
		for _, e := range picked.Edges {
			require.Equal(t, e.Strand == 1, e.Guess)
		}
	}
}

func (s *site) reproduce(strand *assayv1.Strand) {
	drawn, traced := map[string]int64{}, map[string]int64{}
	for _, f := range strand.Flows {
		if f.Reason != nil {
			drawn[fmt.Sprint(f.Txid, ":", f.Vout)] = f.TaintSat
		}
	}
	for _, e := range harness.Lines[struct {
		Txid  string
		Vout  int
		Taint int64 `json:"taint_sat"`
	}](s.Assay, strings.Fields(strand.Command)[1:]...) {
		traced[fmt.Sprint(e.Txid, ":", e.Vout)] = e.Taint
	}
	require.Equal(s.TB, traced, drawn, strand.Command)
}

func TestABusyAddressIsDrawnFromItsNewest(t *testing.T) {
	t.Parallel()
	a, c := harness.New(t), craft.New()
	busy := c.P2WPKH(1000)
	var last *wire.MsgTx
	for range 17 {
		var payments []*wire.MsgTx
		for _, coin := range c.Mint(slices.Repeat([]*wire.TxOut{c.P2WPKH(2000)}, 300)...) {
			last = craft.Spend([]wire.OutPoint{coin}, busy)
			payments = append(payments, last)
		}
		c.Mine(time.Hour, payments...)
	}
	a.Scan(c.Write(t))
	s := serve(a)
	v := s.as(reader)
	address := drawnNode(v.draw(&assayv1.DrawTraceRequest{Start: last.TxID()}), last.TxID()+":0").GetAddress()
	for _, backward := range []bool{false, true} {
		d := v.draw(&assayv1.DrawTraceRequest{Start: address, Backward: backward, Flows: true, Limits: &assayv1.TraceLimits{Hops: 1}})
		require.Contains(t, strings.Join(d.Cautions, " "), "Only the newest 600 of this address's 5,100 transactions")
		require.EqualValues(t, 600*busy.Value, d.Strands[0].Summary.StartSat)
		s.reproduce(d.Strands[0])
	}
}

func TestEveryStrandsCommandGivesItsAmounts(t *testing.T) {
	t.Parallel()
	s := demo(t)
	v, rng, partial := s.as(reader), rand.New(rand.NewPCG(9, 2)), 0
	for i, policy := range []string{"haircut", "poison", "fifo", "lifo", "tiho", "haircut"} {
		txids := harness.One[harness.Block](s.Assay, "block", fmt.Sprint(300+rng.IntN(200))).Txids
		req := &assayv1.DrawTraceRequest{
			Start: txids[1+rng.IntN(len(txids)-1)], Backward: i%2 == 1, Flows: true,
			Limits: &assayv1.TraceLimits{Policy: policy, Hops: 2, MaxOutputs: 40, MinSat: int64(i) * 100, Through: []string{"service", "unnamed-service"}},
		}
		d := v.draw(req)
		if i >= 4 {
			req.Start, req.Limits.Since = d.Strands[0].Flows[0].GetAddress(), d.Nodes[0].GetTime()-3600
			d = v.draw(req)
		}
		for _, action := range []string{"forward", "backward", "forward-all", "backward-all", "remove"} {
			req.Steps = append(req.Steps, &assayv1.DrawStep{Action: action, Node: d.Nodes[rng.IntN(len(d.Nodes))].Id})
			d = v.draw(req)
		}
		for _, strand := range d.Strands {
			if strand.Command == "" {
				continue
			}
			s.reproduce(strand)
			partial += strings.Count(strand.Command, "--via")
		}
	}
	require.Greater(t, partial, 5)
}

func TestADrawingSaysWhenItIsCutShortAndRefusesBadSteps(t *testing.T) {
	t.Parallel()
	s := demo(t)
	v, start := s.as(reader), legID(s.laundering().stolen)
	req := &assayv1.DrawTraceRequest{Start: start, Limits: &assayv1.TraceLimits{MaxOutputs: 2}}
	d := v.draw(req)
	require.Contains(t, strings.Join(d.Cautions, " "), "Cut short by the limit on outputs")
	cut := d.Nodes[slices.IndexFunc(d.Nodes, func(n *assayv1.DrawnNode) bool { return n.Marks[0].GetReason() == "size-limit" })].Id
	req.Steps = []*assayv1.DrawStep{{Action: "forward", Node: cut}}
	require.EqualValues(t, 2, v.draw(req).Strands[0].Summary.Transactions)
	req.Steps = append(req.Steps, &assayv1.DrawStep{Action: "remove", Node: cut})
	require.Len(t, v.draw(req).Nodes, len(d.Nodes)-1)

	for want, bad := range map[string]*assayv1.DrawTraceRequest{
		"needs a start":       {},
		"step 1 must be":      {Start: start, Steps: []*assayv1.DrawStep{{Action: "sideways", Node: start}}},
		"the number of steps": {Start: start, Steps: slices.Repeat(req.Steps, 151)},
		"is not in the graph": {Start: strings.Repeat("ab", 32)},
	} {
		require.Contains(t, v.send("drawings", bad).Body, want)
	}
}

func TestTheCanvasWorksByKeyboardAndKeepsNotes(t *testing.T) {
	t.Parallel()
	s := demo(t)
	tab, theft := s.tab(analyst), s.laundering()
	const note = `<img src=x onerror=alert(1)>`
	tab.Visit(s.URL + "/trace")
	tab.Type("Address, txid", legID(theft.stolen)+kb.Enter)
	tab.Press("Forward to the ends")
	tab.Type("Find a node", "peel"+kb.Enter)
	tab.Press("Unfold")
	tab.See("No node has that text")
	tab.Press("Undo")
	tab.See("Peel chain")
	tab.Type("Find a node", theft.deposit.Address+kb.Enter)
	browser.Eval[bool](tab, `() => (document.getElementById("view").focus(), true)`)
	tab.Keys(kb.ArrowDown)
	tab.Press("Pick " + theft.payout.Address)
	tab.Press("Forward to the ends")
	tab.Type("Find a node", theft.cashed.Address+kb.Enter)
	tab.See("follows from a guess", "a service holds", words.ShortBTC(theft.cashed.Value))

	tab.Visit(strings.Replace(tab.URL(), "?", "?policy=poison&", 1))
	tab.See("follows from a guess", theft.cashed.Address)
	tab.Type("Note on this node", note)
	tab.See("There are unsaved changes")
	require.False(t, browser.Eval[bool](tab, `() => dispatchEvent(new Event("beforeunload", {cancelable: true}))`), "leaving must ask first")
	tab.Type("Title", "By <b>keyboard</b>"+kb.Enter)
	tab.See("By <b>keyboard</b>", note, "Saved at", "Remove case")
	tab.Type("Notes", "Second thoughts")
	tab.Press("Save case")
	tab.See("Saved at")

	id, _, _ := strings.Cut(strings.TrimPrefix(tab.URL(), s.URL+"/cases/"), "#")
	shown := s.OK("cases", "show", id).Stdout
	for _, want := range []string{"Second thoughts", note, "Guessed", "--policy poison"} {
		require.Contains(t, shown, want)
	}

	// A drawing of one node has it in the middle, where a click must find it after the page has shifted too.
	for _, step := range []func(){
		func() { tab.Visit(s.URL + "/trace?min=2100000000000000&start=" + legID(theft.stolen) + "#node=none") },
		func() {
			tab.Press("Limits")
			browser.Eval[bool](tab, `() => (location.hash = "node=none", true)`)
		},
	} {
		step()
		tab.See("Select a node")
		tab.Until("a click on the node", `() => {
			const view = document.getElementById("view"), {x, y, width, height} = view.getBoundingClientRect()
			for (const type of ["mousemove", "mousedown", "mouseup"])
				view.querySelector("canvas").dispatchEvent(new MouseEvent(type, {bubbles: true, clientX: x + width/2, clientY: y + height/2}))
			return document.body.innerText.includes("It is below the least amount")
		}`)
	}
}
