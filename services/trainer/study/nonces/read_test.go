package nonces

import (
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/internal/realdata"
)

func TestFilesOfHeaders(t *testing.T) {
	t.Parallel()
	raw := realdata.Read(t, realdata.Path(t, "headers/mainnet-000000-010236.bin"))[:400]
	load := func(data []byte) (*Headers, error) {
		path := filepath.Join(t.TempDir(), "headers")
		require.NoError(t, os.WriteFile(path, data, 0o600))
		h, _, err := fromFile(path, nil, nil)
		return h, err
	}
	spelled := func(title, line string, size int) []byte {
		text := []byte(title)
		for piece := range slices.Chunk(raw, size) {
			text = fmt.Appendf(text, line, piece)
		}
		return text
	}
	want, err := load(raw)
	require.NoError(t, err)
	require.EqualValues(t, 0x1dac2b7c, want.Nonces[0])
	for _, text := range [][]byte{spelled("", "%x", 80), spelled("", "%x\n", 30), spelled("\ufeffMy headers\n\n", "0x%X\r\n", 80)} {
		got, err := load(text)
		require.NoError(t, err)
		require.Equal(t, want, got)
	}
	for start, from := range []int64{0, 1, -1} {
		got, err := load(raw[80*start:])
		require.NoError(t, err)
		require.Equal(t, from, got.From)
	}
	for message, data := range map[string][]byte{
		"no headers":                        nil,
		"79 bytes are left over":            raw[:399],
		"header 3 does not follow header 2": slices.Concat(raw[:160], raw[240:]),
		"oldest first":                      slices.Concat(raw[160:240], raw[80:160], raw[:80]),
		"header 2 does not follow":          make([]byte, 800),
		"line 2":                            []byte(hex.EncodeToString(raw[:80]) + "\n" + hex.EncodeToString(raw[80:160])[1:]),
		"whole blocks":                      append([]byte{0xf9, 0xbe, 0xb4, 0xd9}, raw...),
	} {
		_, err := load(data)
		require.ErrorContains(t, err, message)
	}
}
