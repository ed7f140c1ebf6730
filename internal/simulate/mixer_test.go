package simulate_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/btcsuite/btcd/txscript/v2"

	"github.com/assay-btc/assay/internal/simulate/truth"
)

// The mixer rule, written out plainly so that the truth is held against the bytes.

func (x *tx) larger() (index int) {
	for i, out := range x.TxOut {
		if out.Value > x.TxOut[index].Value {
			index = i
		}
	}
	return index
}

func (x *tx) sweeper() bool { return len(x.spent) >= 5 && len(x.TxOut) <= 2 }

func (x *tx) candidate(onlyP2SH bool) bool {
	if len(x.spent) != 1 || x.spent[0].Value <= 1e8 || len(x.TxOut) != 2 {
		return false
	}
	larger, smaller := x.TxOut[x.larger()], x.TxOut[1-x.larger()]
	return larger.Value >= 5*smaller.Value && scriptType(larger.PkScript) == scriptType(x.spent[0].PkScript) &&
		(!onlyP2SH || txscript.IsPayToScriptHash(larger.PkScript))
}

type peelChain struct{ payouts, anomalies []string }

// findMixers returns the chains that meet the rule, by first txid.
func findMixers(c *chain, onlyP2SH bool) map[string]peelChain {
	found, claimed := map[string]peelChain{}, map[*tx]bool{}
	for _, first := range c.txs {
		if claimed[first] || !first.candidate(onlyP2SH) {
			continue
		}
		var p peelChain
		var steps []*tx
		var length, anomalies int
		for x := first; x != nil && !x.sweeper() && anomalies < 4; x = x.spentBy[x.larger()] {
			if steps = append(steps, x); x.candidate(onlyP2SH) {
				claimed[x], length = true, len(steps)
			} else {
				anomalies++
			}
		}
		var gaps []int64
		for i, x := range steps[:length] {
			if x.candidate(onlyP2SH) {
				p.payouts = append(p.payouts, x.id)
			} else {
				p.anomalies = append(p.anomalies, x.id)
			}
			if i > 0 {
				gaps = append(gaps, x.time-steps[i-1].time)
			}
		}
		slices.Sort(gaps)
		if length >= 53 && gaps[len(gaps)/2] >= 20*60 && gaps[len(gaps)/2] <= 80*60 {
			found[first.id] = p
		}
	}
	return found
}

func checkMixers(t *testing.T, c *chain) {
	t.Helper()
	for _, onlyP2SH := range []bool{true, false} {
		want := map[string]peelChain{}
		for _, m := range c.truth.Mixers {
			if !onlyP2SH || m.ScriptType == "p2sh" {
				want[m.Payouts[0]] = peelChain{m.Payouts, m.Anomalies}
			}
		}
		got := findMixers(c, onlyP2SH)
		if len(want) == 0 || onlyP2SH && len(want) == len(c.truth.Mixers) || !maps.EqualFunc(got, want, func(a, b peelChain) bool {
			return slices.Equal(a.payouts, b.payouts) && slices.Equal(a.anomalies, b.anomalies)
		}) {
			t.Errorf("only P2SH %v: the rule gives %d chains, the truth %d, or they differ", onlyP2SH, len(got), len(want))
		}
	}
	reasons := map[string]bool{}
	for _, p := range slices.Concat(c.truth.Mixers, c.truth.LookAlikes) {
		checkRoles(t, c, p)
		reasons[p.Reason] = true
	}
	if len(reasons) != 1+7 {
		t.Errorf("reasons %v, want all seven", reasons)
	}
}

func checkRoles(t *testing.T, c *chain, p truth.PeelChain) {
	t.Helper()
	sweeper, last := c.byID[p.Payouts[0]].parents[0], c.byID[p.Payouts[len(p.Payouts)-1]]
	closer := last.spentBy[last.larger()]
	if sweeper.id != p.Sweeper || !sweeper.sweeper() || closer != c.byID[p.Closer] || closer != nil && !closer.sweeper() {
		t.Errorf("chain %s has loose ends", p.Payouts[0])
	}
	depositors := map[string]bool{}
	for _, deposit := range sweeper.parents {
		for _, out := range deposit.spent {
			depositors[addressOf(out)] = true
		}
	}
	var recipients []string
	for _, id := range p.Payouts {
		x := c.byID[id]
		recipients = append(recipients, addressOf(x.TxOut[1-x.larger()]))
	}
	if !slices.Equal(slices.Sorted(maps.Keys(depositors)), p.Depositors) || !slices.Equal(recipients, p.Recipients) {
		t.Errorf("chain %s has other depositors or recipients", p.Payouts[0])
	}
}
