package scan

import (
	"encoding/hex"
	"math"
	"testing"

	"github.com/btcsuite/btcd/chaincfg/v2"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/e2e/oracle"
)

// coreBlock is Bitcoin Core's answer to getblock.
type coreBlock struct {
	Hash                       string
	Height, Time, Size, Weight int64
	Previous                   string `json:"previousblockhash"`
	Tx                         []coreTx
}

func (b *coreBlock) check(t *testing.T, got harness.Block) {
	want := harness.Block{Height: b.Height, Time: b.Time, Size: b.Size, Weight: b.Weight, Hash: b.Hash, Previous: b.Previous}
	if b.Height == 0 {
		want.Previous = hex.EncodeToString(make([]byte, 32))
	}
	for _, tx := range b.Tx {
		want.Txids = append(want.Txids, tx.Txid)
	}
	require.Equal(t, want, got)
}

type coreTx struct {
	Txid         string
	Version      int64 // signed, before Core 28
	LockTime     uint32
	Size, Weight int64
	Fee          *float64
	Vout         []coreCoin
	Vin          []struct {
		Txid           string
		Vout, Sequence uint32
		Prevout        *coreCoin
	}
}

func (tx *coreTx) check(t *testing.T, got harness.Tx) {
	require.Equal(t, []any{tx.Txid, uint32(tx.Version), tx.LockTime, tx.Size, tx.Weight, len(tx.Vout)},
		[]any{got.Txid, got.Version, got.LockTime, got.Size, got.Weight, len(got.Outputs)})
	for i, out := range got.Outputs {
		tx.Vout[i].check(t, tx.Txid, out.Value, out.Type, out.Address)
	}
	if require.Equal(t, tx.Vin[0].Txid == "", got.Coinbase); got.Coinbase {
		return
	}
	require.Len(t, got.Inputs, len(tx.Vin))
	for i, in := range got.Inputs {
		want := tx.Vin[i]
		require.Equal(t, []any{want.Txid, want.Vout, want.Sequence}, []any{in.Txid, in.Vout, in.Sequence})
		if want.Prevout != nil && in.Value != nil {
			want.Prevout.check(t, tx.Txid, *in.Value, in.Type, in.Address)
		}
	}
	if tx.Fee != nil && got.Fee != nil {
		require.Equal(t, satoshis(*tx.Fee), *got.Fee, tx.Txid)
	}
}

type coreCoin struct {
	Value        float64
	ScriptPubKey struct {
		Type, Address, Hex string
		Addresses          []string // before Core 22
	}
}

var coreTypes = map[string]string{
	"pubkey": "p2pk", "pubkeyhash": "p2pkh", "scripthash": "p2sh", "multisig": "multisig", "nulldata": "op_return", "nonstandard": "nonstandard",
	"witness_v0_keyhash": "p2wpkh", "witness_v0_scripthash": "p2wsh", "witness_v1_taproot": "p2tr", "witness_unknown": "witness_unknown", "anchor": "anchor",
}

func (c *coreCoin) check(t *testing.T, txid string, value int64, kind, address string) {
	want := c.ScriptPubKey
	if len(want.Addresses) == 1 && want.Type != "multisig" {
		want.Address = want.Addresses[0]
	}
	if want.Type == "pubkey" && want.Address == "" { // most releases give it none
		script, err := hex.DecodeString(want.Hex)
		require.NoError(t, err)
		_, want.Address = oracle.Describe(script, &chaincfg.MainNetParams)
	}
	require.Equal(t, []any{satoshis(c.Value), coreTypes[want.Type], want.Address}, []any{value, kind, address}, txid)
}

func satoshis(btc float64) int64 { return int64(math.Round(btc * 1e8)) }
