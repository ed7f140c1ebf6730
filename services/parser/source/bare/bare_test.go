package bare_test

import (
	"encoding/hex"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/services/parser/source/bare"
	"github.com/assay-btc/assay/services/parser/source/header"
	"github.com/assay-btc/assay/services/parser/source/sourcetest"
)

func TestNames(t *testing.T) {
	hash := sourcetest.Genesis().Hash.String()
	for name, want := range map[string]struct {
		height int64
		block  bool
	}{
		"000170.bin": {170, true}, "Block_170.HEX": {170, true}, "block170": {170, true}, "testnet3-170.dat": {170, true},
		"170-" + hash + ".txt": {170, true}, hash: {-1, true}, "genesis.raw": {-1, true}, "2024-02-20.bin": {-1, true},
		"170.json": {170, false}, "._170.bin": {170, false}, "README": {-1, false}, "peers.dat": {-1, false},
	} {
		height, ok := bare.NamedHeight(name)
		if !ok {
			height = -1
		}
		require.Equal(t, want.height, height, name)
		require.Equal(t, want.block, bare.NamedLikeBlock(name), name)
	}
}

func TestHugeFileIsRefusedUnread(t *testing.T) {
	path := filepath.Join(t.TempDir(), "1.bin")
	require.NoError(t, os.WriteFile(path, nil, 0o644))
	require.NoError(t, os.Truncate(path, 33<<20))
	_, _, err := bare.Inspect(path)
	require.ErrorContains(t, err, "too many")
}

func TestTextAroundHexIsNamed(t *testing.T) {
	path, digits := filepath.Join(t.TempDir(), "0.hex"), hex.EncodeToString(sourcetest.Genesis().Raw)
	for text, want := range map[string]string{"0x" + digits: "'x'", `"` + digits + `"`: `'"'`, `{"result":"` + digits + `"}`: "'{'"} {
		require.NoError(t, os.WriteFile(path, []byte(text), 0o644))
		_, _, err := bare.Inspect(path)
		require.ErrorContains(t, err, "hex digits")
		require.ErrorContains(t, err, want)
	}
}

func FuzzInspect(f *testing.F) {
	raw := sourcetest.Genesis().Raw
	f.Add(raw)
	f.Add([]byte(" " + hex.EncodeToString(raw) + "\n"))
	path := filepath.Join(f.TempDir(), "block")
	f.Fuzz(func(t *testing.T, data []byte) {
		require.NoError(t, os.WriteFile(path, data, 0o644))
		h, size, err := bare.Inspect(path)
		if err != nil {
			return
		}
		raw, _, err := bare.Read(nil, path, int(size))
		require.NoError(t, err)
		require.Len(t, raw, int(size))
		require.Equal(t, h, header.Parse(raw))
	})
}
