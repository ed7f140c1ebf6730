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

// coin is an input or an output.
type coin struct {
	address, kind string
	value         int64
}

// flowPicture draws a transaction between its inputs and its outputs, with their labels if it has AddressLabels.
func flowPicture(tx *assayv1.Transaction) *picture.Picture {
	var in, out []coin
	var paid, unknown int64
	for _, input := range tx.GetInputs() {
		if input.ValueSat == nil {
			unknown++
		} else {
			in = append(in, coin{input.GetAddress(), input.GetType(), input.GetValueSat()})
		}
	}
	for _, output := range tx.GetOutputs() {
		out, paid = append(out, coin{output.GetAddress(), output.GetType(), output.GetValueSat()}), paid+output.GetValueSat()
	}
	if tx.GetCoinbase() {
		in = []coin{{kind: "mining reward and fees", value: paid}}
	}
	middle := &picture.Box{Name: words.Short(tx.GetTxid()), Detail: words.ShortBTC(paid), Tip: tx.GetTxid(), Class: "focus", Path: "/tx/" + tx.GetTxid()}
	labels := labelsByAddress(tx)
	payers, inward := coinBoxes(in, labels, "input")
	if unknown > 0 {
		payers, inward = append(payers, &picture.Box{Name: words.Counted(unknown, "earlier input"), Detail: "unknown value", Class: "folded"}), append(inward, 0)
	}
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
	var rest []coin
	if len(coins) > flowRows {
		weight := func(c coin) int64 {
			if labelClass(labels[c.address]) == "illicit" {
				return c.value + 1<<60
			}
			return c.value
		}
		slices.SortStableFunc(coins, func(a, b coin) int { return cmp.Compare(weight(b), weight(a)) })
		coins, rest = coins[:flowRows-1], coins[flowRows-1:]
	}
	for _, c := range coins {
		box := &picture.Box{Name: c.kind}
		if c.address != "" {
			box = addressBox(c.address, labels[c.address])
		}
		box.Detail = words.ShortBTC(c.value)
		boxes, values = append(boxes, box), append(values, c.value)
	}
	if rest == nil {
		return boxes, values
	}
	var sum int64
	for _, c := range rest {
		sum += c.value
	}
	return append(boxes, &picture.Box{Name: words.Counted(len(rest), "more "+noun), Detail: words.ShortBTC(sum), Class: "folded"}), append(values, sum)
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
