package simulate_test

import (
	"maps"
	"slices"
	"testing"
)

func within(t *testing.T, what string, got, lo, hi float64) {
	t.Helper()
	t.Logf("%s: %.4g", what, got)
	if got < lo || got > hi {
		t.Errorf("%s is %.4g, want %g to %g", what, got, lo, hi)
	}
}

func checkShape(t *testing.T, c *chain) {
	t.Helper()
	s := c.summary
	txs, inputs := float64(s.Transactions), float64(s.Inputs)
	within(t, "inputs a transaction", inputs/txs, 2.35, 2.6)
	within(t, "outputs a transaction", float64(s.Outputs)/txs, 2.75, 2.85)
	within(t, "new addresses a transaction", float64(s.Addresses)/txs, 1.05, 1.15)
	within(t, "bytes a transaction", float64(s.Bytes)/txs, 520, 580)

	var sameBlock, young, old, segwit, candidates, backwards float64
	paid, made, spent := map[string]int{}, map[string]bool{}, map[string]bool{}
	versions, sequences, locks := map[int32]bool{}, map[uint32]bool{}, map[[2]bool]bool{}
	count := func(n *float64, yes bool) {
		if yes {
			*n++
		}
	}
	for i, x := range c.txs {
		for j, parent := range x.parents {
			age := x.height - parent.height
			count(&sameBlock, age == 0)
			count(&young, age < 8)
			count(&old, age > len(c.best)/4)
			spent[scriptType(x.spent[j].PkScript)] = true
		}
		for _, out := range x.TxOut {
			paid[string(out.PkScript)]++
			made[scriptType(out.PkScript)] = true
		}
		count(&segwit, x.HasWitness())
		count(&candidates, x.candidate(false))
		count(&backwards, i > 0 && x.time < c.txs[i-1].time)
		versions[x.Version], sequences[x.TxIn[0].Sequence], locks[[2]bool{x.LockTime > 0, x.LockTime > 5e8}] = true, true, true
	}
	for _, p := range slices.Concat(c.truth.Mixers, c.truth.LookAlikes) {
		for _, id := range p.Payouts {
			if c.byID[id].candidate(false) {
				candidates--
			}
		}
	}
	within(t, "inputs from the same block", sameBlock/inputs, 0.01, 0.2)
	within(t, "inputs under 8 blocks old", young/inputs, 0.3, 0.37)
	within(t, "inputs older than a quarter of the chain", old/inputs, 0.01, 0.3)
	within(t, "segwit transactions", segwit/txs, 0.7, 0.95)
	within(t, "candidates that nobody planted", candidates/txs, 0.01, 0.03)
	within(t, "the busiest address's share of outputs", float64(slices.Max(slices.Collect(maps.Values(paid))))/float64(s.Outputs), 0.004, 0.05)
	within(t, "blocks dated before their parents", backwards/float64(s.Blocks), 0.01, 0.1)
	within(t, "minutes a block", float64(c.txs[len(c.txs)-1].time-c.txs[1].time)/60/float64(s.Blocks), 9.5, 10.5)
	if len(made) != 12 || len(spent) != 11 || len(versions) != 3 || len(sequences) != 4 || len(locks) != 3 {
		t.Errorf("scripts made %v, spent %v; versions %v, sequences %v, lock times %v", made, spent, versions, sequences, locks)
	}
}
