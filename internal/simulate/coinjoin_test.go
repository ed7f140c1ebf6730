package simulate_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/btcsuite/btcd/txscript/v2"
	"github.com/btcsuite/btcd/wire/v2"

	"github.com/assay-btc/assay/internal/simulate/truth"
)

func standardValue(value int64) bool {
	for _, series := range [][2]int64{{1, 2}, {1, 3}, {2, 3}, {1, 10}, {2, 10}, {5, 10}} {
		n := series[0]
		for n < value {
			n *= series[1]
		}
		if n == value {
			return value >= 5_000
		}
	}
	return false
}

func distinct(outputs []*wire.TxOut) int {
	scripts := map[string]bool{}
	for _, out := range outputs {
		scripts[string(out.PkScript)] = true
	}
	return len(scripts)
}

// family is the first CoinJoin rule that x meets, at any confidence, or "".
func (x *tx) family() string {
	ins, outs := len(x.spent), len(x.TxOut)
	if ins < 3 {
		return ""
	}
	counts := map[int64]int{}
	var common int64
	standard, falling, segwit := 0, true, true
	for i, out := range x.TxOut {
		if counts[out.Value]++; counts[out.Value] > counts[common] {
			common = out.Value
		}
		if standardValue(out.Value) {
			standard++
		}
		falling = falling && (i == 0 || out.Value <= x.TxOut[i-1].Value)
		segwit = segwit && txscript.IsPayToWitnessPubKeyHash(out.PkScript)
	}
	n, unique := counts[common], 0
	for _, count := range counts {
		if count == 1 {
			unique++
		}
	}
	switch {
	case ins >= 5 && ins <= 10 && n == ins && outs == ins && slices.Contains([]int64{1e5, 1e6, 25e5, 5e6, 25e6, 5e7}, common) &&
		slices.ContainsFunc(x.spent, func(in *wire.TxOut) bool { return in.Value == common }) &&
		!slices.ContainsFunc(x.spent, func(in *wire.TxOut) bool { return in.Value < common || in.Value > common+110_000 }):
		return truth.Whirlpool
	case segwit && n >= 10 && common >= 8e6 && common <= 12e6 && ins >= n && unique >= 2:
		return truth.Wasabi1
	case ins >= 20 && falling && 4*standard > 3*outs && len(counts)-unique >= 3:
		return truth.Wasabi2
	case n >= 3 && common >= 10_000 && (outs == 2*n || outs == 2*n-1) && distinct(x.spent) >= n && distinct(x.TxOut) == outs:
		return truth.JoinMarket
	default:
		return ""
	}
}

func checkCoinJoins(t *testing.T, c *chain) {
	t.Helper()
	got := map[string][]string{}
	for _, x := range c.txs {
		if family := x.family(); family != "" {
			got[family] = append(got[family], x.id)
		}
	}
	if len(got) != 4 || !maps.EqualFunc(got, c.truth.CoinJoins, slices.Equal) {
		t.Errorf("the rules give %v, the truth %v", got, c.truth.CoinJoins)
	}
	if len(c.truth.Tx0s) == 0 || len(c.truth.EqualPayouts) == 0 {
		t.Error("no Tx0 or no equal payout")
	}
	for _, id := range c.truth.Tx0s {
		x := c.byID[id]
		if !txscript.IsNullData(x.TxOut[0].PkScript) || x.TxOut[2].Value != x.TxOut[3].Value || x.spentBy[2].family() != truth.Whirlpool {
			t.Errorf("%s is no Tx0", id)
		}
	}
}
