package script

import (
	"encoding/hex"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/btcsuite/btcd/chaincfg/v2"
	"github.com/btcsuite/btcd/txscript/v2"
	"github.com/stretchr/testify/require"
)

var (
	mainnet = &chaincfg.MainNetParams

	hash20     = strings.Repeat("ab", 20)
	hash32     = strings.Repeat("cd", 32)
	pushKey    = "2102" + hash32
	genesisKey = "04678afdb0fe5548271967f1a67130b7105cd6a828e03909a67962e0ea1f61deb6" +
		"49f6bc3f4cef38c4f35504e51ec112de5c384df7ba0b8d578a4c702b6bf11d5f"
)

func unhex(tb testing.TB, s string) []byte {
	tb.Helper()
	b, err := hex.DecodeString(s)
	require.NoError(tb, err)
	return b
}

// The numbers and keys are stored, so they are spelled out here.
var storedForms = []struct {
	t                 Type
	name, script, key string
}{
	{1, "p2pkh", "76a914" + hash20 + "88ac", "01" + hash20},
	{2, "p2sh", "a914" + hash20 + "87", "02" + hash20},
	{3, "p2wpkh", "0014" + hash20, "03" + hash20},
	{4, "p2wsh", "0020" + hash32, "04" + hash32},
	{5, "p2tr", "5120" + hash32, "05" + hash32},
	{6, "p2pk", "41" + genesisKey + "ac", "0162e907b15cbf27d5425399ebf6f0fb50ebb88f18"},
	{7, "multisig", "51" + pushKey + "51ae", "0751" + pushKey + "51ae"},
	{8, "op_return", "6a0100", ""},
	{9, "anchor", "51024e73", "094e73"},
	{10, "witness_unknown", "6014" + hash20, "0a10" + hash20},
	{11, "nonstandard", "51", "0b51"},
}

func TestStoredForms(t *testing.T) {
	for _, c := range storedForms {
		script, dst := unhex(t, c.script), append(make([]byte, 0, 64), 0xee)
		key, got := AppendKey(dst, script)
		require.Equal(t, c.t, got, c.name)
		require.Equal(t, c.name, got.String())
		require.Equal(t, "ee"+c.key, hex.EncodeToString(key))
		_, ok := Address(key[1:], mainnet)
		require.Equal(t, got.HasAddress(), ok, c.name)
		require.Zero(t, testing.AllocsPerRun(10, func() { AppendKey(dst, script) }), c.name)
	}
}

func TestEdgesOfTypes(t *testing.T) {
	for want, scripts := range map[Type][]string{
		NullData: {"6a", "6aac", "6a4c"},
		P2PK:     {pushKey + "ac", "4106" + hash32 + hash32 + "ac"},
		Multisig: {
			"52" + strings.Repeat(pushKey, 16) + "60ae",
			"0111" + strings.Repeat(pushKey, 20) + "0114ae",
			"514c" + pushKey + "51ae",
		},
		WitnessUnknown: {"5114" + hash20, "51024e74", "52024e73", "5220" + hash32, "6028" + hash20 + hash20},
		NonStandard: {
			"", "00", "ae", "51ae", "00024e73", "5101ab", "6029" + hash20 + hash20 + "ab", "4f14" + hash20,
			"76a914" + hash20 + "88ac61", "a914" + hash20 + "88", "2105" + hash32 + "ac", "4102" + hash32 + hash32 + "ac",
			"00" + pushKey + "51ae", "52" + pushKey + "51ae", "51" + pushKey + "52ae", "0101" + pushKey + "51ae",
			"51" + pushKey + "5161ae", "512105" + hash32 + "51ae", "51" + strings.Repeat(pushKey, 21) + "0115ae",
		},
	} {
		for _, script := range scripts {
			_, got := AppendKey(nil, unhex(t, script))
			require.Equal(t, want, got, script)
		}
	}
}

func TestDamagedScriptsAgreeWithBtcd(t *testing.T) {
	classes := map[txscript.ScriptClass]Type{
		txscript.PubKeyHashTy: P2PKH, txscript.ScriptHashTy: P2SH, txscript.WitnessV0PubKeyHashTy: P2WPKH,
		txscript.WitnessV0ScriptHashTy: P2WSH, txscript.WitnessV1TaprootTy: P2TR, txscript.PubKeyTy: P2PK,
	}
	rng := rand.New(rand.NewPCG(1, 2))
	for range 50_000 {
		script := append(unhex(t, storedForms[rng.IntN(len(storedForms))].script), 0)
		script[rng.IntN(len(script))] = byte(rng.Uint32())
		script = script[:len(script)-rng.IntN(3)]

		key, got := AppendKey(nil, script)
		class, addresses, _, _ := txscript.ExtractPkScriptAddrs(script, mainnet)
		if want, known := classes[class]; known || got <= P2PK {
			require.Equal(t, want, got, "%x", script)
		}
		address, ok := Address(key, mainnet)
		require.Equal(t, got.HasAddress(), ok, "%x", script)
		if !ok {
			continue
		}
		if len(addresses) == 1 {
			require.Equal(t, addresses[0].EncodeAddress(), address)
		}
		parsed, err := ParseAddress(address, mainnet)
		require.NoError(t, err)
		require.Equal(t, key, parsed)
	}
}

func BenchmarkAppendKey(b *testing.B) {
	for _, c := range storedForms {
		script, dst := unhex(b, c.script), make([]byte, 0, 64)
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				AppendKey(dst, script)
			}
		})
	}
}
