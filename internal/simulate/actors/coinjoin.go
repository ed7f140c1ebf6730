package actors

import (
	"cmp"
	"slices"

	"github.com/assay-btc/assay/internal/simulate/draw"
	"github.com/assay-btc/assay/internal/simulate/forge"
	"github.com/assay-btc/assay/internal/simulate/truth"
)

// join is a CoinJoin being arranged.
type join struct{ funding, outputs []output }

// add admits a wallet that wants these outputs, each to a new address.
func (j *join) add(o *owner, kind forge.Kind, fee int64, values ...int64) {
	for _, value := range values {
		j.outputs = append(j.outputs, output{o.fresh().as(kind), value})
		fee += value
	}
	j.funding = append(j.funding, output{o.fresh().as(kind).hold(), fee})
}

// arrange funds the participants now, and joins their coins a little later.
func (w *World) arrange(family string, j join) bool {
	inputs, ok := w.withdraw(j.funding)
	if !ok {
		return false
	}
	// Falling order hides whose output is whose, and Wasabi 2 is known by it.
	slices.SortStableFunc(j.outputs, func(a, b output) int { return cmp.Compare(b.value, a.value) })
	w.soon(func() { w.sendJoin(family, inputs, j.outputs) })
	return true
}

func (w *World) sendJoin(family string, inputs []coin, outputs []output) []coin {
	w.begin(&w.owners[inputs[0].owner], inputs...)
	for _, out := range outputs {
		w.pay(out.payee, out.value)
	}
	kept := w.send()
	w.record.coinJoins[family] = append(w.record.coinJoins[family], w.lastTx())
	return kept
}

// unlike returns a value under limit that no other index below 64 can get.
func (w *World) unlike(index int, limit int64) int64 {
	return w.rand.Amount(limit/8, limit-64)/64*64 + int64(index)
}

func (w *World) wasabi1() bool {
	var j join
	value := w.rand.Amount(9_000_000, 11_000_000)
	for i, o := range w.strangers(w.rand.Between(10, 30)) {
		j.add(o, forge.P2WPKH, w.rand.Amount(300, 900), value, w.unlike(i, value/2))
	}
	return w.arrange(truth.Wasabi1, j)
}

// wasabi2Values are standard amounts, all too small to make a round of Wasabi 1.
var wasabi2Values = []int64{
	5_000, 6_561, 8_192, 10_000, 13_122, 16_384, 19_683, 20_000, 32_768, 39_366, 50_000, 59_049, 65_536,
	100_000, 118_098, 131_072, 177_147, 200_000, 262_144, 354_294, 500_000, 531_441, 1_000_000, 2_097_152,
}

func (w *World) wasabi2() bool {
	var j join
	const spread = 8
	menu := wasabi2Values[w.rand.Below(len(wasabi2Values)-spread+1):][:spread]
	for i, o := range w.strangers(w.rand.Between(20, 60)) {
		values := []int64{menu[i%spread]}
		if w.rand.OneIn(2) {
			values = append(values, draw.From(&w.rand, menu...))
		}
		if i%10 == 0 {
			values = append(values, w.rand.Amount(1_000, 4_999))
		}
		j.add(o, draw.From(&w.rand, forge.P2WPKH, forge.P2TR), w.rand.Amount(200, 600), values...)
	}
	return w.arrange(truth.Wasabi2, j)
}

func (w *World) joinMarket() bool {
	var j join
	value := w.rand.Amount(100_000, 5_000_000)
	for i, o := range w.strangers(w.rand.Between(5, 9)) {
		if i == 0 && w.rand.OneIn(3) { // the taker joins a whole coin
			j.add(o, forge.P2WPKH, 3_000, value)
			continue
		}
		j.add(o, forge.P2WPKH, w.rand.Amount(100, 500), value, w.unlike(i, value))
	}
	return w.arrange(truth.JoinMarket, j)
}
