package entities

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/btcsuite/btcd/wire/v2"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/internal/realdata"
	"github.com/assay-btc/assay/services/grapher/layers"
	"github.com/assay-btc/assay/services/grapher/owners"
)

type signedTx struct {
	Txid     string
	Inputs   []signedInput
	Outputs  []harness.Output
	CoinJoin string
}

type signedInput struct {
	Address string
	Sighash []string
}

func (in signedInput) offered() bool { return slices.Contains(in.Sighash, "ANYONECANPAY") }

func TestNoSellerIsMergedWithABuyer(t *testing.T) {
	t.Parallel()
	a := harness.New(t)
	a.Scan(realdata.Path(t, "mainnet/run-831328"))
	var pairs [][2]string
	trades, named := map[string]bool{}, map[string]bool{}
	for _, tx := range offers(a) {
		var sellers, buyers []string
		for _, in := range tx.Inputs {
			if in.Address != "" && in.offered() {
				sellers = append(sellers, in.Address)
			} else if in.Address != "" {
				buyers = append(buyers, in.Address)
			}
		}
		trades[tx.Txid] = true
		for _, seller := range sellers {
			for _, buyer := range buyers {
				if seller != buyer {
					pairs, named[seller], named[buyer] = append(pairs, [2]string{seller, buyer}), true, true
				}
			}
		}
	}
	require.Equal(t, 648, len(trades))
	require.NotEmpty(t, pairs)
	t.Logf("%d pairs of a seller and a buyer have known addresses", len(pairs))
	of := ids(a, slices.Collect(maps.Keys(named)))
	for _, pair := range pairs {
		require.NotEqual(t, of[pair[0]], of[pair[1]], pair)
	}

	// Under layers two parties may meet by another way, but no step is a trade.
	all := strings.Join(layers.Names(), ",")
	of = ids(a, slices.Collect(maps.Keys(named)), "--layers", all)
	for _, pair := range pairs {
		if of[pair[0]] == of[pair[1]] {
			for _, s := range entityOf(a, pair[0], "--why", pair[1], "--layers", all).Path {
				require.False(t, trades[s.Txid] && s.Rule != owners.CommonInputs, s)
			}
		}
	}
}

// offers lists the transactions with several inputs, one of which is signed ANYONECANPAY.
func offers(a *harness.Assay) []signedTx {
	var txids []string
	for _, path := range realdata.Glob(a.TB, "mainnet/run-831328", "*.bin") {
		var b wire.MsgBlock
		require.NoError(a.TB, b.Deserialize(bytes.NewReader(realdata.Read(a.TB, path))))
		for _, tx := range b.Transactions {
			if len(tx.TxIn) > 1 {
				txids = append(txids, tx.TxID())
			}
		}
	}
	return slices.DeleteFunc(harness.Each[signedTx](a, "tx", txids), func(tx signedTx) bool {
		return !slices.ContainsFunc(tx.Inputs, signedInput.offered)
	})
}
