package network

import (
	"encoding/hex"
	"testing"

	"github.com/btcsuite/btcd/chainhash/v2"
	"github.com/stretchr/testify/require"
)

func TestPublicNetworks(t *testing.T) {
	for name, want := range map[string]string{
		"mainnet": "f9beb4d9", "testnet3": "0b110907", "testnet4": "1c163f28", "signet": "0a03cf40", "regtest": "fabfb5da",
	} {
		params, err := Params(name)
		require.NoError(t, err)
		magic := MagicOf(params)
		require.Equal(t, want, hex.EncodeToString(magic[:]))
		require.Same(t, params, ByMagic(magic))
		require.Same(t, params, ByGenesis(*params.GenesisHash))
	}
	require.Nil(t, ByMagic(Magic{1, 2, 3, 4}))
	require.Nil(t, ByGenesis(chainhash.Hash{}))
}

func TestCustomSignet(t *testing.T) {
	params, err := Params("Signet-A5DF2DCB")
	require.NoError(t, err)
	require.Equal(t, "signet-a5df2dcb", params.Name)
	require.Equal(t, Magic{0xa5, 0xdf, 0x2d, 0xcb}, MagicOf(params))
	require.Equal(t, "tb", params.Bech32HRPSegwit)

	params, err = Params("signet-0a03cf40")
	require.NoError(t, err)
	require.Equal(t, "signet", params.Name)
}

func TestUnknownNames(t *testing.T) {
	for _, name := range []string{"", "litecoin", "signet-", "signet-0a03", "signet-zzzzzzzz"} {
		_, err := Params(name)
		require.ErrorContains(t, err, "unknown network")
	}
}
