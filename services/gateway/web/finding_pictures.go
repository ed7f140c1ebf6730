package web

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/gateway/web/picture"
)

// A picture of a long chain has this many steps, and as many deposits. The rest are folded.
const pictureSteps = 7

const (
	pictureColumn = picture.BoxWidth + 100
	pictureRow    = picture.BoxHeight + 18
)

// drawing is a picture in the making.
type drawing struct {
	boxes []*picture.Box
	flows []picture.Flow
}

func (d *drawing) put(b *picture.Box, column int, row float64) *picture.Box {
	b.X, b.Y = float64(column*pictureColumn), row*pictureRow
	d.boxes = append(d.boxes, b)
	return b
}

func txBox(name, txid, class string) *picture.Box {
	return &picture.Box{Name: name, Detail: words.Short(txid), Tip: txid, Class: class, Path: "/tx/" + txid}
}

// chainPicture goes from the depositors through the sweeper, and down the chain with each step's recipient beside it.
func (v *findingView) chainPicture() *picture.Picture {
	d, m := new(drawing), v.GetEvidence().GetMixer()
	if m == nil {
		c := v.GetEvidence().GetPeelChain()
		last := v.drawSteps(d, nil, c.GetPeeledSat())
		rest := &picture.Box{Name: "Remainder, unspent", Detail: words.ShortBTC(c.GetRemainderSat()), Class: "folded"}
		if c.GetRemainderSpent() {
			rest.Name = "Remainder, spent"
		}
		d.flows = append(d.flows, picture.Flow{From: last, To: d.put(rest, 2, last.Y/pictureRow+1), Value: c.GetRemainderSat()})
		return picture.Placed("The chain's steps, each with whom it pays", d.boxes, d.flows)
	}
	var sweeper *picture.Box
	if s := m.GetSweeper(); s != nil {
		sweeper = d.put(txBox("Sweeper, "+words.Counted(s.GetInputs(), "input"), s.GetTxid(), "focus"), 1, 0)
		v.drawDeposits(d, sweeper, len(m.GetDeposits()))
	}
	v.drawSteps(d, sweeper, m.GetPaidSat())
	return picture.Placed("From the depositors through the sweeper and its chain of payouts to the recipients", d.boxes, d.flows)
}

// notable picks the steps to draw, in order: those that are kept, then the illicit, and then the first.
func (v *findingView) notable(steps []*assayv1.FindingStep, kept ...*assayv1.FindingStep) []*assayv1.FindingStep {
	if len(steps) <= pictureSteps+1 { // a fold would save no room
		return steps
	}
	weight := func(s *assayv1.FindingStep) int {
		switch {
		case slices.Contains(kept, s):
			return 2
		case labelClass(v.labels[s.GetAddress()]) == "illicit":
			return 1
		}
		return 0
	}
	picked := slices.SortedStableFunc(slices.Values(steps), func(a, b *assayv1.FindingStep) int { return weight(b) - weight(a) })
	picked = picked[:min(len(picked), pictureSteps)]
	slices.SortFunc(picked, func(a, b *assayv1.FindingStep) int { return cmp.Compare(a.GetNumber(), b.GetNumber()) })
	return picked
}

func (v *findingView) partyBox(s *assayv1.FindingStep, nameless string) *picture.Box {
	box := txBox(nameless, s.GetTxid(), "")
	if s.Address != nil {
		box = addressBox(s.GetAddress(), v.labels[s.GetAddress()])
	}
	box.Detail = words.ShortBTC(s.GetValueSat())
	return box
}

func (v *findingView) drawDeposits(d *drawing, sweeper *picture.Box, count int) {
	deposits := v.Details.GetDeposits()
	drawn, rest := v.notable(deposits), sumOfSteps(deposits)
	for row, s := range drawn {
		rest -= s.GetValueSat()
		d.flows = append(d.flows, picture.Flow{From: d.put(v.partyBox(s, "Payer unknown"), 0, float64(row)), To: sweeper, Value: s.GetValueSat()})
	}
	if count > len(drawn) {
		box := &picture.Box{Name: words.Counted(count-len(drawn), "more deposit"), Detail: words.ShortBTC(rest), Class: "folded"}
		if count > len(deposits) {
			box.Detail = "over " + box.Detail
		}
		d.flows = append(d.flows, picture.Flow{From: d.put(box, 0, float64(len(drawn))), To: sweeper, Value: rest})
	}
	sweeper.Y = float64(max(min(count, pictureSteps+1)-1, 0)) / 2 * pictureRow
}

// drawSteps gives the last step's box. paid is what the whole chain pays out.
func (v *findingView) drawSteps(d *drawing, from *picture.Box, paid int64) *picture.Box {
	steps, row, class := v.Details.GetSteps(), 0.0, ""
	if v.GetKind() == "mixer" {
		class = "mixer"
	}
	link := func(box, payee *picture.Box, enters, value int64) {
		if d.put(box, 2, row); from != nil {
			d.flows = append(d.flows, picture.Flow{From: from, To: box, Value: enters})
		}
		if payee != nil {
			d.flows = append(d.flows, picture.Flow{From: box, To: d.put(payee, 3, row), Value: value})
		}
		from, row = box, row+1
	}
	last, before := steps[len(steps)-1], int64(0)
	for _, s := range v.notable(steps, steps[0], last) {
		if folded := s.GetNumber() - before - 1; folded > 0 {
			value := sumOfSteps(steps[before:slices.Index(steps, s)])
			if s == last {
				value += paid - sumOfSteps(steps) // of the steps that are not listed
			}
			recipients := &picture.Box{Name: "Their recipients", Detail: words.ShortBTC(value), Class: "folded"}
			link(&picture.Box{Name: words.Counted(folded, "more step"), Class: "folded"}, recipients, steps[before-1].GetRemainderSat(), value)
		}
		if before = s.GetNumber(); s.GetAnomaly() {
			link(txBox(fmt.Sprintf("Step %d, an anomaly", before), s.GetTxid(), ""), nil, s.GetRemainderSat(), 0)
		} else {
			link(txBox(fmt.Sprintf("Step %d", before), s.GetTxid(), class), v.partyBox(s, "No address"), s.GetRemainderSat()+s.GetValueSat(), s.GetValueSat())
		}
	}
	return from
}

func sumOfSteps(steps []*assayv1.FindingStep) (sat int64) {
	for _, s := range steps {
		sat += s.GetValueSat()
	}
	return sat
}

// servicePicture shows a service's sums. Each chain's own page has its transactions.
func (v *findingView) servicePicture() *picture.Picture {
	s := v.GetEvidence().GetMixerService()
	swept, paid := s.GetAggregation().GetSweptSat(), s.GetLiquidity().GetPaidSat()
	chains := &picture.Box{Name: words.Counted(s.GetPeeling().GetChains(), "chain"), Detail: words.Counted(s.GetPeeling().GetPayouts(), "payout"), Class: "mixer"}
	recipients := &picture.Box{Name: "Recipients", Detail: words.ShortBTC(paid), Class: "folded"}
	columns, flows := [][]*picture.Box{{chains}, {recipients}}, []picture.Flow{{From: chains, To: recipients, Value: paid}}
	if s.GetAggregation() != nil {
		depositors := &picture.Box{Name: "Depositors", Detail: words.Counted(s.GetAnonymitySet().GetDeposits(), "deposit"), Class: "folded"}
		sweepers := &picture.Box{Name: words.Counted(s.GetAggregation().GetSweepers(), "sweeper"), Detail: words.ShortBTC(swept), Class: "focus"}
		columns = append([][]*picture.Box{{depositors}, {sweepers}}, columns...)
		flows = append(flows, picture.Flow{From: depositors, To: sweepers, Value: swept}, picture.Flow{From: sweepers, To: chains, Value: swept})
	}
	return picture.Columns("From the depositors through the service's sweepers and chains to the recipients", columns, flows)
}
