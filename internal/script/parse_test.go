package script

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/btcsuite/btcd/chaincfg/v2"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/internal/realdata"
)

var networks = map[string]*chaincfg.Params{
	"main": mainnet, "test": &chaincfg.TestNet3Params, "testnet4": &chaincfg.TestNet4Params,
	"signet": &chaincfg.SigNetParams, "regtest": &chaincfg.RegressionNetParams,
}

func vectors(t *testing.T, name string) (rows [][]any) {
	t.Helper()
	require.NoError(t, json.Unmarshal(realdata.Read(t, realdata.Path(t, "vectors/"+name)), &rows))
	require.NotEmpty(t, rows)
	return rows
}

func TestCoresValidVectors(t *testing.T) {
	for _, row := range vectors(t, "key_io_valid.json") {
		text, about := row[0].(string), row[2].(map[string]any)
		params := networks[about["chain"].(string)]
		key, err := ParseAddress(text, params)
		if about["isPrivkey"] == true {
			require.ErrorIs(t, err, ErrInvalidAddress)
			require.NotContains(t, err.Error(), text)
			continue
		}
		require.NoError(t, err, text)
		want, _ := AppendKey(nil, unhex(t, row[1].(string)))
		require.Equal(t, want, key, text)
		address, _ := Address(key, params)
		require.Equal(t, text, address)

		if about["tryCaseFlip"] == true {
			key, err = ParseAddress(" "+strings.ToUpper(text)+"\r\n", params)
			require.NoError(t, err, text)
			require.Equal(t, want, key, text)
		}
		other := mainnet
		if params == mainnet {
			other = networks["signet"]
		}
		_, err = ParseAddress(text, other)
		require.ErrorIs(t, err, ErrOtherNetwork, text)
	}
}

func TestCoresInvalidVectors(t *testing.T) {
	for _, row := range vectors(t, "key_io_invalid.json") {
		for name, params := range networks {
			_, err := ParseAddress(row[0].(string), params)
			require.ErrorIs(t, err, ErrInvalidAddress, "%s on %s", row[0], name)
		}
	}
}

func TestParseErrorsNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		" ":                                  "empty",
		strings.Repeat("1", 1<<20):           "longer than 90",
		"ü₿1":                                "neither",
		"1A1zP1eP5QGefi2DMPTfTL5SLmv7DivfNb": "checksum is wrong",
		"bc1qw508d6qejxtdg4y5r3zarvary0c5xw7kv8f3t5":  "checksum is wrong",
		"bc1qw508d6qejxtdg4y5r3zarvary0c5xw7kemeawh":  "bech32m",
		"bc1Qw508d6qejxtdg4y5r3zarvary0c5xw7kv8f3t4":  "lowercase",
		"tb1qw508d6qejxtdg4y5r3zarvary0c5xw7kxpjzsx":  "for testnet or signet, and this chain is mainnet",
		"mzK2FFDEhxqHcmrJw1ysqFkVyhUULo45hZ":          "for testnet, signet or regtest",
		"LM2WMpR1Rp6j3Sa59cMXMs1SPzj9eXpGc1":          "another coin",
		"ltc1qw508d6qejxtdg4y5r3zarvary0c5xw7kgmn4n9": "neither",
	} {
		_, err := ParseAddress(text, mainnet)
		require.ErrorContains(t, err, want)
	}
}

func FuzzParseAddress(f *testing.F) {
	for _, seed := range []string{"bc1pfeessrawgf", "BC1SW50QGDZ25J", "1A1zP1eP5QGefi2DMPTfTL5SLmv7DivfNa"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		key, err := ParseAddress(text, mainnet)
		if err != nil {
			return
		}
		address, _ := Address(key, mainnet)
		require.True(t, strings.EqualFold(strings.TrimSpace(text), address))
	})
}
