package web

import (
	"cmp"
	"net/url"
	"slices"

	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/gateway/web/picture"
)

// flowRows is the most boxes on each side of a transaction.
const flowRows = 8

// coin is an input or an output, whose value is nil if it is unknown.
type coin struct {
	address, kind string
	value         *int64
}

// flowPicture draws a transaction between its inputs and its outputs, with their labels if it has AddressLabels.
func flowPicture(tx *assayv1.Transaction) *picture.Picture {
	var in, out []coin
	var paid int64
	for _, input := range tx.GetInputs() {
		in = append(in, coin{input.GetAddress(), cmp.Or(input.GetType(), "unknown payer"), input.ValueSat})
	}
	for _, output := range tx.GetOutputs() {
		out, paid = append(out, coin{output.GetAddress(), output.GetType(), &output.ValueSat}), paid+output.GetValueSat()
	}
	if tx.GetCoinbase() {
		in = []coin{{kind: "mining reward and fees", value: &paid}}
	}
	middle := &picture.Box{Name: words.Short(tx.GetTxid()), Detail: words.ShortBTC(paid), Tip: tx.GetTxid(), Class: "focus", Path: "/tx/" + tx.GetTxid()}
	labels := labelsByAddress(tx)
	payers, inward := coinBoxes(in, labels, "input")
	payees, outward := coinBoxes(out, labels, "output")
	var flows []picture.Flow
	for i, box := range payers {
		flows = append(flows, picture.Flow{From: box, To: middle, Value: inward[i]})
	}
	for i, box := range payees {
		flows = append(flows, picture.Flow{From: middle, To: box, Value: outward[i]})
	}
	return picture.Columns("The flow from the transaction's inputs to its outputs", [][]*picture.Box{payers, {middle}, payees}, flows)
}

// coinBoxes keeps the coins' order. Of too many it keeps the illicit and the largest, and folds the rest.
func coinBoxes(coins []coin, labels map[string][]*assayv1.Label, noun string) (boxes []*picture.Box, values []int64) {
	valueOf := func(c coin) int64 { return *cmp.Or(c.value, new(int64)) }
	var rest []coin
	if len(coins) > flowRows {
		rank := func(c coin) int {
			return slices.Index([]string{"service", "mixer", "illicit"}, labelClass(labels[c.address])) / 2
		}
		slices.SortStableFunc(coins, func(a, b coin) int { return cmp.Or(rank(b)-rank(a), cmp.Compare(valueOf(b), valueOf(a))) })
		coins, rest = coins[:flowRows-1], coins[flowRows-1:]
	}
	for _, c := range coins {
		box := &picture.Box{Name: c.kind, Detail: "unknown value"}
		if c.address != "" {
			box = addressBox(c.address, labels[c.address])
		}
		if c.value != nil {
			box.Detail = words.ShortBTC(*c.value)
		}
		boxes, values = append(boxes, box), append(values, valueOf(c))
	}
	if rest == nil {
		return boxes, values
	}
	var sum int64
	for _, c := range rest {
		sum += valueOf(c)
	}
	folded := &picture.Box{Name: words.Counted(len(rest), "more "+noun), Detail: words.ShortBTC(sum), Class: "folded"}
	if slices.ContainsFunc(rest, func(c coin) bool { return c.value == nil }) {
		folded.Detail = "unknown value"
	}
	return append(boxes, folded), append(values, sum)
}

// addressBox is named after the address's first label, if it has one.
func addressBox(address string, labels []*assayv1.Label) *picture.Box {
	box := &picture.Box{Name: words.Short(address), Tip: address, Class: labelClass(labels), Path: "/address/" + url.PathEscape(address)}
	if len(labels) > 0 {
		box.Name, box.Tip = labels[0].GetLabel(), address+": "+labels[0].GetLabel()+" ("+labels[0].GetSource()+")"
	}
	return box
}

// labelClass is the colour of the first of some labels, which is the gravest.
func labelClass(labels []*assayv1.Label) string {
	switch {
	case len(labels) == 0:
		return ""
	case labels[0].GetIllicit():
		return "illicit"
	case labels[0].GetCategory() == "mixer" || labels[0].GetCategory() == "coinjoin":
		return "mixer"
	}
	return "service"
}
