package oracle

import (
	"reflect"
	"slices"
	"strconv"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/harness"
)

const (
	// Every address is compared with this much of its history, and the busiest
	// with all of it, in about this many pages.
	recent  = 3
	busiest = 3
	pages   = 3
)

// Compare checks the status and every block, transaction and address of a
// store that should hold a chain, from the window's start to its last block.
func Compare(a *harness.Assay, chain Chain, w Window) {
	a.TB.Helper()
	coinJoins := map[string]string{}
	for _, f := range a.Findings("coinjoin") {
		coinJoins[f.ID] = f.Rule
	}
	g := newGraph(chain, w, coinJoins)
	require.Equal(a.TB, g.totals, a.Status().Totals)

	same(a, "block", g.blocks, func(b harness.Block) (string, harness.Block) {
		if b.Height%2 == 0 {
			return b.Hash, b
		}
		return strconv.FormatInt(b.Height, 10), b
	})
	same(a, "tx", g.txs, func(tx *harness.Tx) (string, harness.Tx) { return tx.Txid, *tx })
	g.compareAddresses(a)
}

func same[T, A any](a *harness.Assay, command string, items []T, expect func(T) (name string, answer A)) {
	a.TB.Helper()
	names, want := make([]string, len(items)), make([]A, len(items))
	for i, item := range items {
		names[i], want[i] = expect(item)
	}
	for i, got := range harness.Each[A](a, command, names) {
		if !reflect.DeepEqual(want[i], got) {
			require.Equal(a.TB, want[i], got, "%s %s", command, names[i])
		}
	}
}

func (g *graph) compareAddresses(a *harness.Assay) {
	a.TB.Helper()
	var names []string
	for _, o := range g.all {
		names = append(names, o.Address.Address)
	}
	for i, got := range harness.Each[harness.Address](a, "address", names, "--limit", strconv.Itoa(recent)) {
		want := g.all[i].Address
		require.Equal(a.TB, len(want.History) > recent, got.NextPage != "", "whether %s has a next page", want.Address)
		want.History, want.NextPage = want.History[:min(recent, len(want.History))], got.NextPage
		require.Equal(a.TB, want, got)
	}
	slices.SortStableFunc(g.all, func(a, b *owner) int { return len(b.History) - len(a.History) })
	for _, o := range g.all[:min(busiest, len(g.all))] {
		var history []harness.Movement
		for page, more := "", true; more; more = page != "" && len(history) <= len(o.History) {
			got := harness.One[harness.Address](a, "address", o.Address.Address, "--limit", strconv.Itoa(len(o.History)/pages+1), "--page", page)
			history, page = append(history, got.History...), got.NextPage
		}
		require.Equal(a.TB, o.History, history, "the history of %s", o.Address.Address)
	}
}
