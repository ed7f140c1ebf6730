package source_test

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/internal/realdata"
	"github.com/assay-btc/assay/services/parser/source"
	st "github.com/assay-btc/assay/services/parser/source/sourcetest"
)

func on(path, network string) source.Request {
	return source.Request{Path: path, From: -1, To: -1, Network: network}
}

func TestDataFolder(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(dir, "blocks"), 0o755))
	write(t, filepath.Join(dir, "peers.dat"), []byte("peers"))
	refused(t, whole(dir), nil, "holds no blocks")

	copyReal(t, "chains/signet/"+blk0, dir, "signet/blocks/"+blk0)
	plan := survey(t, whole(dir), nil)
	require.Equal(t, "signet", plan.Network)
	require.Equal(t, filepath.Join(dir, "signet", "blocks"), plan.Dir)
	require.Equal(t, plan, survey(t, whole(filepath.Join(dir, "signet")), nil))

	copyReal(t, "chains/testnet3/"+blk0, dir, "testnet3/blocks/"+blk0)
	refused(t, whole(dir), nil, "signet and testnet3", "--network")
	require.Equal(t, "testnet3", survey(t, on(dir, "TestNet3"), nil).Network)

	copyReal(t, "chains/mainnet-two-files/"+blk0, dir, "blocks/"+blk0)
	require.Equal(t, "mainnet", survey(t, whole(dir), nil).Network)
	require.Equal(t, "signet", survey(t, on(dir, "signet"), nil).Network)
	refused(t, on(dir, "regtest"), nil, "holds mainnet blocks, but --network is regtest")
	refused(t, on(dir, "dogecoin"), nil, "unknown network")
}

func TestCustomSignet(t *testing.T) {
	data, err := os.ReadFile(realdata.Path(t, "chains/signet/"+blk0))
	require.NoError(t, err)
	data = bytes.ReplaceAll(data, []byte{0x0a, 0x03, 0xcf, 0x40}, []byte{0xa5, 0xdf, 0x2d, 0xcb})
	dir := t.TempDir()
	write(t, filepath.Join(dir, "signet", "blocks", blk0), data)
	for _, network := range []string{"", "signet", "signet-a5df2dcb"} {
		plan := survey(t, on(dir, network), nil)
		require.Equal(t, "signet-a5df2dcb", plan.Network)
		require.Equal(t, 70, transactions(t, plan))
	}
	refused(t, on(dir, "signet-00000001"), nil, "holds signet-a5df2dcb blocks")

	write(t, filepath.Join(dir, "pruned.dat"), data[survey(t, whole(dir), nil).Blocks[30].Offset-8:])
	plan := survey(t, whole(filepath.Join(dir, "pruned.dat")), nil)
	require.Equal(t, "signet-a5df2dcb", plan.Network)
	require.EqualValues(t, 30, plan.Blocks[0].Height)
}

func TestWorkBelowTheNetworksLimit(t *testing.T) {
	data, err := os.ReadFile(realdata.Path(t, "chains/mainnet-two-files/"+blk0))
	require.NoError(t, err)
	tip := survey(t, whole(realdata.Path(t, "chains/mainnet-two-files/"+blk0)), nil).Blocks[299]
	easy := st.Blk((&st.Block{Hash: tip.Hash, Height: tip.Height}).Child(st.Options{}))
	copy(easy, data[:4])
	plan := survey(t, whole(oneFile(t, data, easy).Dir), nil)
	require.Len(t, plan.Blocks, 300)
	require.Contains(t, warnings(plan), "no valid proof of work")
}

func TestNothingToRead(t *testing.T) {
	dir := t.TempDir()
	refused(t, whole(""), nil, "no source")
	refused(t, whole(filepath.Join(dir, "absent")), nil, "absent")
	refused(t, whole(dir), nil, "holds no blocks")
	write(t, filepath.Join(dir, blk0), make([]byte, 5000))
	refused(t, whole(dir), nil, "nothing has been written")
	write(t, filepath.Join(dir, blk0), st.Blk(chain[0])[:200])
	refused(t, whole(dir), nil, "no whole block", "runs past the end")
}

func TestProgressAndCancellation(t *testing.T) {
	folder := st.NewFolder(t, 0)
	folder.Add(0, chain[:10]...)
	folder.Add(1, chain[10:20]...)
	req, calls := whole(folder.Dir), [][2]int64{}
	req.Progress = func(done, total int64) { calls = append(calls, [2]int64{done, total}) }
	survey(t, req, nil)
	size := int64(len(st.Blk(chain[:20]...)))
	require.Len(t, calls, 2)
	require.Equal(t, [2]int64{size, size}, calls[1])

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := source.Survey(ctx, req, nil)
	require.ErrorIs(t, err, context.Canceled)
	require.NotErrorIs(t, err, source.ErrBadInput)
}
