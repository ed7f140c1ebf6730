package script

import (
	"math/rand/v2"
	"testing"

	"github.com/btcsuite/btcd/address/v2/base58"
	"github.com/btcsuite/btcd/address/v2/bech32"
	"github.com/btcsuite/btcd/chaincfg/v2"
	"github.com/stretchr/testify/require"
)

func TestAddressesAreSpelledAsBtcdSpellsThem(t *testing.T) {
	t.Parallel()
	random := rand.NewChaCha8([32]byte{1})
	for i := range 20_000 {
		body := make([]byte, maxProgramSize)
		_, _ = random.Read(body)
		clear(body[:max(0, i%61-40)])
		require.Equal(t, base58.CheckEncode(body[:hashSize], byte(i)), string(appendBase58(nil, byte(i), body[:hashSize])))
		require.Equal(t, base58.CheckEncode(body[:hashSize], 0), string(appendBase58(nil, 0, body[:hashSize])))

		version, program := byte(i%17), body[:minProgramSize+i%39]
		kind := witnessType(version, program)
		if kind == NonStandard {
			continue
		}
		params := []*chaincfg.Params{&chaincfg.MainNetParams, &chaincfg.RegressionNetParams}[i%2]
		groups, err := bech32.ConvertBits(program, 8, 5, true)
		require.NoError(t, err)
		encode := bech32.EncodeM
		if version == 0 {
			encode = bech32.Encode
		}
		want, err := encode(params.Bech32HRPSegwit, append([]byte{version}, groups...))
		require.NoError(t, err)
		require.Equal(t, "x"+want, string(AppendAddress([]byte("x"), appendWitnessKey(nil, kind, version, program), params)))
	}
}
