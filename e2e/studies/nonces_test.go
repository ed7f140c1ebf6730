// Package studies tests the studies of nonces and sub-networks, and what all studies share.
package studies

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/btcsuite/btcd/wire/v2"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/internal/realdata"
)

type nonceStudy struct {
	Blocks, P, Z int
	From, To     *int
	Anomalies    []struct {
		Digit       int
		Values, Set string
	}
	Warning string
}

func nonces(a *harness.Assay, args ...string) nonceStudy {
	return harness.One[nonceStudy](a, append([]string{"study", "nonces"}, args...)...)
}

func firstHeaders(t *testing.T) string { return realdata.Path(t, "headers/mainnet-000000-010236.bin") }

func saved(t *testing.T, data []byte) string {
	path := filepath.Join(t.TempDir(), "input")
	require.NoError(t, os.WriteFile(path, data, 0o600))
	return path
}

// rowsOf leaves out the header.
func rowsOf(t *testing.T, dir, name string) [][]string {
	rows, err := csv.NewReader(bytes.NewReader(realdata.Read(t, filepath.Join(dir, name)))).ReadAll()
	require.NoError(t, err)
	return rows[1:]
}

func randomHeaders(t *testing.T, seed uint64, n int) (path string, headers []wire.BlockHeader) {
	var file bytes.Buffer
	rng, h := rand.New(rand.NewPCG(seed, 0)), wire.BlockHeader{Version: 1, Timestamp: time.Unix(1_300_000_000, 0)}
	for range n {
		h.Nonce = rng.Uint32()
		require.NoError(t, h.Serialize(&file))
		headers = append(headers, h)
		h.PrevBlock, h.Timestamp = h.BlockHash(), h.Timestamp.Add(10*time.Minute)
	}
	return saved(t, file.Bytes()), headers
}

func TestRealHeadersHaveBothAnomalies(t *testing.T) {
	t.Parallel()
	a := harness.New(t)
	early, later := nonces(a, firstHeaders(t)), nonces(a, realdata.Path(t, "headers/mainnet-030000-049999.bin"), "--from", "30000")
	require.Equal(t, []int{10_237, 8_450, 2_661, 0, 10_236}, []int{early.Blocks, early.P, early.Z, *early.From, *early.To})
	require.Equal(t, []int{20_000, 7_175, 14_206, 30_000, 49_999}, []int{later.Blocks, later.P, later.Z, *later.From, *later.To})
	require.Equal(t, "[{7 0 Z} {1 2130 P}]", fmt.Sprint(early.Anomalies[:2]))
	require.Equal(t, "[{7 01 Z} {8 01234 } {1 10 P}]", fmt.Sprint(later.Anomalies))
	require.Contains(t, early.Warning, "identifies a miner")
}

func TestRandomNoncesHaveNoAnomaly(t *testing.T) {
	t.Parallel()
	a := harness.New(t)
	for seed := range uint64(3) {
		path, _ := randomHeaders(t, seed, 20_000)
		got := nonces(a, path)
		require.Empty(t, got.Anomalies)
		require.InEpsilon(t, 5_000, got.P, 0.05)
	}
	// Real headers whose nonces are replaced no longer link.
	control, rng := realdata.Read(t, firstHeaders(t)), rand.NewChaCha8([32]byte{})
	for header := range slices.Chunk(control, 80) {
		_, _ = rng.Read(header[76:])
	}
	a.Run("study", "nonces", saved(t, control)).Expect(t, 0, "not a chain")
	got := nonces(a, saved(t, control))
	require.Empty(t, got.Anomalies)
	require.Nil(t, got.From)
}

func TestTheStoreAndAFileOfItsHeadersAgree(t *testing.T) {
	t.Parallel()
	a := harness.New(t)
	a.Run("study", "nonces").Expect(t, 1, "no graph yet")
	a.Scan(realdata.Btcd(t, "blk_0_to_14131.dat"))
	text := []byte("# mainnet\r\nHeight;Header\r\n")
	for i, header := range slices.Collect(slices.Chunk(realdata.Read(t, firstHeaders(t)), 80))[2000:3200] {
		text = fmt.Appendf(text, "%d;%X\r\n", 2000+i, header)
	}
	var results []string
	for _, file := range [][]string{nil, {firstHeaders(t)}, {saved(t, text)}} {
		out := t.TempDir()
		printed := a.OK(append([]string{"study", "nonces", "--json", "--from", "2000", "--to", "3000", "--out", out}, file...)...).Stdout
		results = append(results, fmt.Sprint(printed, rowsOf(t, out, "blocks.csv"), rowsOf(t, out, "frequencies.csv")))
	}
	require.Contains(t, results[0], `"blocks":1001`)
	require.Equal(t, results[0], results[1])
	require.Equal(t, results[0], results[2])
}

func TestAStudyIsStoredReplacedAndRemoved(t *testing.T) {
	t.Parallel()
	type stored struct{ ID, Run string }
	a, out := harness.New(t), t.TempDir()
	path, headers := randomHeaders(t, 9, 25_000) // their table takes two pieces
	printed := a.OK("study", "nonces", path).Stdout
	first := harness.One[stored](a, "study", "list")
	require.Equal(t, printed, a.OK("study", "nonces", path).Stdout)
	second := harness.One[stored](a, "study", "list")
	require.Equal(t, first.ID, second.ID)
	require.NotEqual(t, first.Run, second.Run)

	require.Equal(t, printed, a.OK("study", "show", first.ID, "--out", out).Stdout)
	rows := rowsOf(t, out, "blocks.csv")
	require.Len(t, rows, len(headers))
	for i, row := range rows {
		require.Equal(t, headers[i].BlockHash().String(), row[1])
	}
	require.FileExists(t, filepath.Join(out, "heat-map.png"))

	a.OK("study", "remove", first.ID)
	require.Empty(t, harness.Lines[stored](a, "study", "list"))
	a.Run("study", "show", first.ID).Expect(t, 1, "no such study")
	a.Run("study", "nonces", "--set", "beta=1").Expect(t, 2, "alpha")
}
