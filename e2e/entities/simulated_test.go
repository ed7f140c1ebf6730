package entities

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/internal/simulate"
	"github.com/assay-btc/assay/internal/simulate/truth"
	"github.com/assay-btc/assay/services/grapher/layers"
	"github.com/assay-btc/assay/services/grapher/owners"
)

// world is a scanned simulation.
type world struct {
	*harness.Assay
	truth     *simulate.Truth
	addresses []string
	owner     map[string]uint32
	id        map[string]string
	members   map[string][]string
}

func TestSimulatedOwners(t *testing.T) {
	t.Parallel()
	source, known := harness.Simulate(t, simulate.Options{Seed: 4001, Transactions: 8000})
	w := &world{Assay: harness.New(t), truth: known, owner: map[string]uint32{}, members: map[string][]string{}}
	// Two scans put the merge log in two layers of the store.
	w.Scan(source, "--to", fmt.Sprint(known.Totals.Height*9/10))
	w.Scan(source)
	require.NoError(t, known.EachHolding(func(h truth.Holding) error {
		if address := h.Address(); address != "" {
			w.addresses, w.owner[address] = append(w.addresses, address), h.Owner
		}
		return nil
	}))
	w.id = ids(w.Assay, w.addresses)
	for _, address := range w.addresses {
		w.members[w.id[address]] = append(w.members[w.id[address]], address)
	}
	for name, check := range map[string]func(*testing.T, world){
		"only PayJoins merge two owners": checkOwners, "pages hold every member once": checkMembers,
		"layers explain themselves": checkLayers, "the service role spreads": checkLeads,
	} {
		t.Run(name, func(t *testing.T) {
			own := *w
			own.Assay = w.In(t)
			check(t, own)
		})
	}
}

func (w world) largest() []string {
	return slices.MaxFunc(slices.Collect(maps.Values(w.members)), func(a, b []string) int { return len(a) - len(b) })
}

// why gives the path from each address to the first, and checks it against the transactions.
func (w world) why(t *testing.T, addresses []string, flags ...string) (steps []step) {
	for _, e := range harness.Each[entity](w.Assay, "entity", addresses, append(flags, "--why", addresses[0], "--totals=false")...) {
		checkPath(t, e, addresses[0])
		steps = append(steps, e.Path...)
	}
	return steps
}

func (w world) checkSteps(t *testing.T, steps []step) {
	byTx := map[string][]step{}
	for _, s := range steps {
		byTx[s.Txid] = append(byTx[s.Txid], s)
	}
	for _, tx := range harness.Each[signedTx](w.Assay, "tx", slices.Collect(maps.Keys(byTx))) {
		require.Empty(t, tx.CoinJoin)
		spends := func(address string) bool {
			return slices.ContainsFunc(tx.Inputs, func(in signedInput) bool { return in.Address == address && !in.offered() })
		}
		pays := func(address string) bool {
			return slices.ContainsFunc(tx.Outputs, func(out harness.Output) bool { return out.Address == address })
		}
		for _, s := range byTx[tx.Txid] {
			switch {
			case strings.HasPrefix(s.From, "script:") || strings.HasPrefix(s.To, "script:"):
			case s.Rule == owners.CommonInputs:
				require.True(t, spends(s.From) && spends(s.To), s)
			default:
				require.True(t, spends(s.From) && pays(s.To) || pays(s.From) && spends(s.To), s)
				require.False(t, slices.ContainsFunc(tx.Inputs, signedInput.offered), s)
			}
		}
	}
}

func checkOwners(t *testing.T, w world) {
	steps := w.why(t, w.largest())
	for _, members := range w.members {
		if slices.ContainsFunc(members, func(m string) bool { return w.owner[m] != w.owner[members[0]] }) {
			steps = append(steps, w.why(t, members)...)
		}
	}
	w.checkSteps(t, steps)
	crossings := slices.DeleteFunc(steps, func(s step) bool {
		return w.owner[s.From] == w.owner[s.To] || strings.HasPrefix(s.From, "script:") || strings.HasPrefix(s.To, "script:")
	})
	require.NotEmpty(t, crossings)
	for _, s := range crossings {
		require.Contains(t, w.truth.PayJoins, s.Txid)
	}
}

func (w world) pages(address string, flags ...string) (members []string) {
	for page := ""; ; {
		e := entityOf(w.Assay, address, append(flags, "--page", page)...)
		if members, page = append(members, e.Members...), e.NextPage; page == "" {
			require.Len(w.TB, members, e.Size)
			return members
		}
	}
}

func checkMembers(t *testing.T, w world) {
	all := w.largest()
	whole := w.pages(all[len(all)/2], "--limit=10000")
	require.ElementsMatch(t, all, whole)
	require.Equal(t, whole, w.pages(all[0], "--limit", fmt.Sprint(len(all)/7)))
	w.Run("entity", all[0], "--page", "zzzzzzzzzz").Expect(t, 1, "next_page")
	w.Run("entity", all[0], "--page", "zzzzzzzzzz", "--layers", "same-type").Expect(t, 1, "next_page")
}

func checkLayers(t *testing.T, w world) {
	before := w.Status()
	var firsts []string
	for _, members := range w.members {
		firsts = append(firsts, members[0])
	}
	flags := []string{"--layers", strings.Join(layers.Names(), ",")}
	layered, parts, most := ids(w.Assay, firsts, flags...), map[string][]string{}, ""
	for _, address := range slices.Sorted(maps.Keys(layered)) {
		id := layered[address]
		if parts[id] = append(parts[id], w.id[address]); len(parts[id]) > len(parts[most]) {
			most = id
		}
	}
	var want []string
	for _, id := range parts[most] {
		want = append(want, w.members[id]...)
	}
	e := entityOf(w.Assay, want[0], flags...)
	members := w.pages(e.Address, append(flags, "--limit", fmt.Sprint(e.Size/3))...)
	require.ElementsMatch(t, want, members)
	require.EqualValues(t, len(parts), e.Layers.Entities)
	require.Less(t, e.Layers.Entities, before.Entities)
	rand.New(rand.NewPCG(1, 0)).Shuffle(len(members), func(i, j int) { members[i], members[j] = members[j], members[i] })
	steps := w.why(t, members[:min(300, len(members))], flags...)
	require.True(t, slices.ContainsFunc(steps, func(s step) bool { return s.Rule != owners.CommonInputs }))
	w.checkSteps(t, steps)
	require.Equal(t, before, w.Status())
}

func checkLeads(t *testing.T, w world) {
	chains := map[string]map[string]bool{}
	var around []string
	for _, f := range w.Findings("mixer") {
		e := f.Evidence.Mixer
		around = slices.Concat(around, e.Service, e.Depositors, e.Recipients)
		for _, address := range e.Service {
			if chains[w.id[address]] == nil {
				chains[w.id[address]] = map[string]bool{}
			}
			chains[w.id[address]][f.ID] = true
		}
	}
	around = slices.DeleteFunc(around, func(address string) bool { return w.id[address] == "" })
	check := func(e entity) {
		require.Empty(t, e.Labels)
		if serves := chains[w.id[e.Address]]; serves == nil {
			require.Empty(t, e.Leads)
		} else {
			require.Len(t, e.Leads, 1)
			require.Equal(t, []any{len(serves), true, w.id[e.Address]}, []any{e.Leads[0].Chains, serves[e.Leads[0].Txid], w.id[e.Leads[0].Via]})
		}
	}
	// One command soon goes through every mixer, while its first answers look around their entities.
	answers := harness.Each[entity](w.Assay, "address", around, "--limit=0")
	for _, e := range answers {
		check(e)
	}
	for i := 0; i < len(around); i += len(around) / 12 {
		require.Equal(t, answers[i].Leads, entityOf(w.Assay, around[i]).Leads)
	}
	swept := harness.One[harness.Tx](w.Assay, "tx", w.truth.Mixers[0].Sweeper).Inputs[0].Address
	check(entityOf(w.Assay, swept))
	require.Contains(t, w.OK("address", swept).Stdout, "unconfirmed")
}
