package undo_test

import (
	"encoding/hex"
	"math/rand/v2"
	"path/filepath"
	"testing"

	"github.com/btcsuite/btcd/chaincfg/v2"
	"github.com/btcsuite/btcd/chainhash/v2"
	"github.com/btcsuite/btcd/txscript/v2"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/internal/network"
	"github.com/assay-btc/assay/internal/realdata"
	"github.com/assay-btc/assay/services/parser/source/blkfile"
	"github.com/assay-btc/assay/services/parser/source/sourcetest"
	"github.com/assay-btc/assay/services/parser/source/undo"
)

const always = 1 << 40

func TestFilesThatCoreWrote(t *testing.T) {
	for _, c := range []struct {
		dir               string
		params            *chaincfg.Params
		records, prevouts int
		total             int64
	}{
		{"undo/plain", &chaincfg.RegressionNetParams, 104, 1, 5000000000},
		{"undo/xor", &chaincfg.RegressionNetParams, 101, 0, 0},
		{"chains/mainnet-two-files", &chaincfg.MainNetParams, 40, 0, 0},
	} {
		dir := realdata.Path(t, c.dir)
		key, err := blkfile.LoadKey(dir)
		require.NoError(t, err)
		file, err := blkfile.Open(filepath.Join(dir, "rev00000.dat"), key)
		require.NoError(t, err)
		records, prevouts, total := 0, 0, int64(0)
		faults, err := file.Walk(network.MagicOf(c.params), func(offset int64, size uint32) (int64, string, error) {
			payload, err := file.Read(nil, offset, int(size))
			require.NoError(t, err)
			spent, err := new(undo.Decoder).Decode(payload, nil, always)
			require.NoError(t, err)
			records, prevouts = records+1, prevouts+len(spent)
			for _, prevout := range spent {
				total += prevout.Value
				require.LessOrEqual(t, prevout.Height, int64(records))
				require.NotEqual(t, txscript.NonStandardTy, txscript.GetScriptClass(prevout.Script))
			}
			return offset + int64(size) + chainhash.HashSize, "", nil
		})
		require.NoError(t, err)
		require.NoError(t, file.Close())
		require.Empty(t, faults)
		require.Equal(t, []any{c.records, c.prevouts, c.total}, []any{records, prevouts, total}, c.dir)
	}
}

func unhex(t testing.TB, text string) []byte {
	data, err := hex.DecodeString(text)
	require.NoError(t, err)
	return data
}

// The output that block 170 spends: block 9's coinbase, 50 BTC to an uncompressed key.
func TestUncompressedKey(t *testing.T) {
	const (
		x = "11db93e1dcdb8a016b49840f8c53bc1eb68a382e97b1482ecad7b148a6909a5c"
		y = "b2e0eaddfb84ccf9744464f82e160bfa9b8b64f9d4c03f999b8643f656b412a3"
	)
	var d undo.Decoder
	got, err := d.Decode(unhex(t, "0101"+"1300"+"32"+"05"+x), []uint32{1}, 10)
	require.NoError(t, err)
	require.Equal(t, []undo.Prevout{{Height: 9, Value: 5_000_000_000, Script: unhex(t, "4104"+x+y+"ac")}}, got)

	got, err = d.Decode(unhex(t, "0101"+"1300"+"32"+"05"+x), []uint32{1}, 9)
	require.NoError(t, err)
	require.Nil(t, got[0].Script)
}

func TestRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	scripts := [][]byte{{}, {0x51}, make([]byte, 10_000), unhex(t, "2103"+hex.EncodeToString(make([]byte, 32))+"ac")}
	want := []undo.Prevout{{Value: 21_000_000e8, Script: scripts[1]}}
	for range 2000 {
		value := random.Int64N(1 << random.IntN(21))
		for range random.IntN(10) {
			value *= 10
		}
		want = append(want, undo.Prevout{Height: random.Int64N(1 << random.IntN(24)), Value: value, Script: scripts[random.IntN(len(scripts))]})
	}
	got, err := new(undo.Decoder).Decode(sourcetest.Payload([][]undo.Prevout{want[:1], want[1:]}), []uint32{1, 2000}, always)
	require.NoError(t, err)
	require.Equal(t, want, got)
}

func TestMalformed(t *testing.T) {
	for name, text := range map[string]string{
		"empty":               "",
		"trailing bytes":      "0000",
		"huge tx count":       "ffffffffffffffffff",
		"huge input count":    "01ffffffffffffffffff000006",
		"endless number":      "0101ffffffffffffffffffffff7f",
		"huge script":         "01010000ffffffff7f",
		"more than all coins": "010100ffffffffffffff7f06",
		"key off the curve":   "0101000004" + hex.EncodeToString(make([]byte, 32)),
	} {
		_, err := new(undo.Decoder).Decode(unhex(t, text), nil, always)
		require.Error(t, err, name)
	}
}

func FuzzDecode(f *testing.F) {
	for _, b := range sourcetest.Chain(10, 1) {
		f.Add(sourcetest.Payload(b.Spent))
	}
	f.Fuzz(func(t *testing.T, payload []byte) {
		first, err := new(undo.Decoder).Decode(payload, nil, always)
		if err != nil {
			return
		}
		again, err := new(undo.Decoder).Decode(sourcetest.Payload([][]undo.Prevout{first}), nil, always)
		require.NoError(t, err)
		require.Equal(t, first, again)
	})
}
