package script

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/internal/realdata"
)

func TestOutputsAgreeWithCore(t *testing.T) {
	types := map[string]Type{
		"pubkeyhash": P2PKH, "scripthash": P2SH, "witness_v0_keyhash": P2WPKH, "witness_v0_scripthash": P2WSH,
		"witness_v1_taproot": P2TR, "pubkey": P2PK, "multisig": Multisig, "nulldata": NullData, "nonstandard": NonStandard,
	}
	type output struct {
		ScriptPubKey struct {
			Hex, Type, Address string
			Addresses          []string // older versions of Core
		}
	}
	seen := 0
	for _, path := range realdata.Glob(t, "mainnet/core-json", "*.json.gz") {
		var block struct {
			Tx []struct {
				Vin  []struct{ Prevout *output }
				Vout []*output
			}
		}
		require.NoError(t, json.Unmarshal(realdata.Read(t, path), &block))
		for _, tx := range block.Tx {
			for _, in := range tx.Vin {
				if in.Prevout != nil {
					tx.Vout = append(tx.Vout, in.Prevout)
				}
			}
			for _, out := range tx.Vout {
				core := out.ScriptPubKey
				key, got := AppendKey(nil, unhex(t, core.Hex))
				require.Equal(t, types[core.Type], got, core.Hex)
				if got != Multisig && len(core.Addresses) == 1 {
					core.Address = core.Addresses[0]
				}
				// Newer versions of Core give a P2PK output no address.
				if address, _ := Address(key, mainnet); got != P2PK || core.Address != "" {
					require.Equal(t, core.Address, address, core.Hex)
				}
				seen++
			}
		}
	}
	require.Equal(t, 23_139, seen)
}

func TestMalformedKeysHaveNoAddress(t *testing.T) {
	for _, key := range []string{"", "01", "01ab", "03" + hash32, "06" + hash20, "09abab", "0a01", "0a11" + hash20, "ff" + hash20} {
		_, ok := Address(unhex(t, key), mainnet)
		require.False(t, ok, key)
	}
}
