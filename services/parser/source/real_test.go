package source_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/internal/block"
	"github.com/assay-btc/assay/internal/realdata"
	"github.com/assay-btc/assay/services/parser/source"
)

func whole(path string) source.Request { return source.Request{Path: path, From: -1, To: -1} }

func survey(t testing.TB, req source.Request, stored *source.Stored) *source.Plan {
	t.Helper()
	plan, err := source.Survey(t.Context(), req, stored)
	require.NoError(t, err)
	return plan
}

// refused checks that a survey fails as bad input, with a message that has all the parts.
func refused(t *testing.T, req source.Request, stored *source.Stored, parts ...string) {
	t.Helper()
	_, err := source.Survey(t.Context(), req, stored)
	require.ErrorIs(t, err, source.ErrBadInput)
	for _, part := range parts {
		require.ErrorContains(t, err, part)
	}
}

func warnings(plan *source.Plan) string { return strings.Join(plan.Warnings, "\n") }

// each reads the planned blocks in turn.
func each(t testing.TB, plan *source.Plan, visit func(*source.Reader, source.Location, *block.Block)) {
	t.Helper()
	reader, err := source.Open(plan.Dir)
	require.NoError(t, err)
	var b block.Block
	for _, loc := range plan.Blocks {
		require.NoError(t, reader.Block(loc, &b))
		visit(reader, loc, &b)
	}
	require.NoError(t, reader.Close())
}

func transactions(t testing.TB, plan *source.Plan) (n int) {
	t.Helper()
	each(t, plan, func(_ *source.Reader, _ source.Location, b *block.Block) { n += len(b.Txs) })
	return n
}

func TestRealSources(t *testing.T) {
	for _, c := range []struct {
		path, network string
		low, high     int64
		txs           int // 0 if no independent figure is at hand
		warning       string
	}{
		{"chains/mainnet-torn-tail", "mainnet", 0, 4521, 4583, "runs past the end of the file at offset 1048537"},
		{"chains/mainnet-two-files", "mainnet", 0, 599, 0, ""},
		{"chains/mainnet-two-files/blk00000.dat", "mainnet", 0, 299, 0, ""},
		{"chains/regtest-blocksci", "regtest", 0, 201, 0, ""},
		{"chains/regtest-core", "regtest", 0, 4, 5, ""},
		{"chains/regtest-core/blk00001.dat", "regtest", 3, 4, 2, "starts at height 3"},
		{"chains/signet", "signet", 0, 69, 0, "runs past the end"},
		{"chains/testnet3", "testnet3", 0, 400, 0, "runs past the end"},
		{"chains/testnet3-no-genesis", "testnet3", 1, 4000, 0, "no genesis block"},
		{"mainnet/run-831328", "mainnet", 831328, 831335, 22904, ""},
		{"mainnet/scattered/000170.bin", "mainnet", 170, 170, 2, ""},
	} {
		t.Run(c.path, func(t *testing.T) {
			plan := survey(t, whole(realdata.Path(t, c.path)), nil)
			require.Equal(t, c.network, plan.Network)
			require.Equal(t, c.low, plan.Blocks[0].Height)
			require.Len(t, plan.Blocks, int(c.high-c.low+1))
			require.Contains(t, warnings(plan), c.warning)
			require.Equal(t, c.warning == "", plan.Warnings == nil, plan.Warnings)
			if txs := transactions(t, plan); c.txs > 0 {
				require.Equal(t, c.txs, txs)
			}
		})
	}
}

func TestBtcdFile(t *testing.T) {
	plan := survey(t, whole(realdata.Btcd(t, "blk_0_to_14131.dat")), nil)
	require.Len(t, plan.Blocks, 14132)
	require.Empty(t, plan.Warnings)
	require.Equal(t, 14247, transactions(t, plan))
}

func TestScatteredBlocks(t *testing.T) {
	plan := survey(t, whole(realdata.Path(t, "mainnet/scattered")), nil)
	require.Equal(t, "mainnet", plan.Network)
	require.Len(t, plan.Blocks, 97)
	require.Len(t, plan.Warnings, 1)
	require.Contains(t, plan.Warnings[0], "gaps, at heights 171-12499")
	require.Less(t, len(plan.Warnings[0]), 160)
	each(t, plan, func(_ *source.Reader, loc source.Location, _ *block.Block) {
		named, err := strconv.ParseInt(strings.TrimSuffix(loc.File, ".bin"), 10, 64)
		require.NoError(t, err)
		require.Equal(t, named, loc.Height)
	})
}

// copyReal copies a real file into a folder, under another name.
func copyReal(t *testing.T, rel, dir, name string) {
	t.Helper()
	data, err := os.ReadFile(realdata.Path(t, rel))
	require.NoError(t, err)
	write(t, filepath.Join(dir, name), data)
}

func write(t testing.TB, path string, data []byte) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(t, os.WriteFile(path, data, 0o644))
}
