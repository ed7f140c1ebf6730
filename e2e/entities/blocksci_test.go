package entities

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/internal/realdata"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/services/grapher/layers"
	"github.com/assay-btc/assay/services/grapher/owners"
)

func TestBlockSciChangePositions(t *testing.T) {
	t.Parallel()
	var known map[string]any
	require.NoError(t, json.Unmarshal(realdata.Read(t, realdata.Path(t, "chains/regtest-blocksci/output.json")), &known))
	a := harness.New(t)
	a.Scan(realdata.Path(t, "chains/regtest-blocksci"))
	cases := func(t *testing.T, key string, n int) (txs []harness.Tx, positions []int) {
		var txids []string
		for i := range n {
			txids = append(txids, known[fmt.Sprintf(key, i, "tx")].(string))
			positions = append(positions, int(known[fmt.Sprintf(key, i, "position")].(float64)))
		}
		return harness.Each[harness.Tx](a.In(t), "tx", txids), positions
	}
	for name, c := range map[string]struct {
		key string
		n   int
	}{
		"peel-step": {"peeling-chain-%d-%s", 10}, "round-amount": {"change-ten-%d-%s", 6}, "below-inputs": {"change-optimal-%d-%s", 2},
		"same-type": {"change-address-type-%[2]s-%[1]d", 3}, "same-locktime": {"change-locktime-%[2]s-%[1]d", 3},
		"first-appearance": {"change-client-behavior-%[2]s-%[1]d", 3}, "one-time-change": {"change-client-behavior-%[2]s-%[1]d", 3},
	} {
		t.Run(name, func(t *testing.T) {
			txs, positions := cases(t, c.key, c.n)
			for i, tx := range txs {
				require.Equal(t, []int{positions[i]}, joinedBy(a.In(t), tx, name), tx.Txid)
			}
		})
	}
	// Change to an input's address is already in the entity, so no path shows it.
	t.Run("reused-address", func(t *testing.T) {
		txs, positions := cases(t, "change-reuse-%[2]s-%[1]d", 3)
		for i, tx := range txs {
			numbers := map[string]schema.Pos{tx.Inputs[0].Address: 1}
			shape := &schema.Transaction{In: []schema.Input{{Coin: schema.Coin{Address: 1}}}}
			for n, out := range tx.Outputs {
				at := schema.FirstOutput(1) + schema.Pos(n)
				shape.Out = append(shape.Out, schema.Output{Pos: at, Coin: schema.Coin{Address: cmp.Or(numbers[out.Address], at)}})
			}
			require.Equal(t, []*schema.Output{&shape.Out[positions[i]]}, owners.ReusedAddress(nil, &owners.Tx{Transaction: shape}))
		}
	})
	t.Run("no change", func(t *testing.T) {
		tx := harness.One[harness.Tx](a.In(t), "tx", known["change-negative-testcase-tx"].(string))
		for _, name := range layers.Names() {
			require.Empty(t, joinedBy(a.In(t), tx, name), name)
		}
	})
}

// joinedBy lists the outputs that a layer joins to the first input through the transaction itself.
func joinedBy(a *harness.Assay, tx harness.Tx, name string) (positions []int) {
	var addresses []string
	for _, out := range tx.Outputs {
		addresses = append(addresses, out.Address)
	}
	for i, e := range harness.Each[entity](a, "entity", addresses, "--why", tx.Inputs[0].Address, "--layers", name) {
		if slices.Equal(e.Path, []step{{tx.Txid, name, addresses[i], tx.Inputs[0].Address}}) {
			positions = append(positions, i)
		}
	}
	return positions
}
