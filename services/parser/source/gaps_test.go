package source_test

import (
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/assay-btc/assay/internal/block"
	"github.com/assay-btc/assay/internal/realdata"
	"github.com/assay-btc/assay/services/parser/source"
	st "github.com/assay-btc/assay/services/parser/source/sourcetest"
)

// loose writes blocks one to a file, named by hash.
func loose(t *testing.T, parts ...[]*st.Block) string {
	dir := t.TempDir()
	for _, blocks := range parts {
		for _, b := range blocks {
			write(t, filepath.Join(dir, b.Hash.String()), b.Raw)
		}
	}
	return dir
}

func TestRawAndHexFiles(t *testing.T) {
	dir := t.TempDir()
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(hex.EncodeToString(chain[5].Raw) + "\r\n")
	require.NoError(t, err)
	for name, data := range map[string]string{
		"1.BIN":       string(chain[1].Raw),
		"block_2.hex": hex.EncodeToString(chain[2].Raw) + "\n",
		"3.txt":       strings.Repeat("\r\n", 100) + fmt.Sprintf("% X", chain[3].Raw),
		"fourth":      "\ufeff" + hex.EncodeToString(chain[4].Raw),
		"5.hex":       wide,
		"blk9.dat":    string(chain[9].Raw),
		"README":      strings.Repeat("z", 75) + " " + strings.Repeat("text ", 50),
		".DS_Store":   "\x00\x00\x00\x01Bud1",
		"._1.BIN":     "",
		"1.json":      "{}",
	} {
		write(t, filepath.Join(dir, name), []byte(data))
	}
	plan := survey(t, whole(dir), nil)
	plans(t, plan, chain[1:6], chain[9:10])
	require.Equal(t, []string{
		"skipped 4 files with no block: .DS_Store, ._1.BIN, 1.json and 1 more",
		"the blocks leave 1 gap, at heights 6-8: what was paid or spent there is unknown",
	}, plan.Warnings)
	plans(t, survey(t, whole(filepath.Join(dir, "3.txt")), nil), chain[3:4])
	plans(t, survey(t, window(dir, 4, 8), nil), chain[4:6])
}

func TestDamagedBlockFile(t *testing.T) {
	text := hex.EncodeToString(chain[3].Raw)
	for cause, data := range map[string]string{
		"no block has 0 bytes":   "",
		"no block has 40 bytes":  text[:80],
		"odd length":             text[:301],
		"invalid byte":           text[:300] + "g" + text[301:],
		"no valid proof of work": string(flip(chain[3].Raw, 75)),
		"is a blk file":          string(st.Blk(chain[3])),
	} {
		dir := loose(t, chain[:3])
		write(t, filepath.Join(dir, "3.hex"), []byte(data))
		refused(t, whole(dir), nil, "3.hex is not a valid block", cause)
	}

	dir := t.TempDir()
	write(t, filepath.Join(dir, "3.bin"), chain[3].Raw[:200])
	reader, err := source.Open(dir)
	require.NoError(t, err)
	err = reader.Block(survey(t, whole(dir), nil).Blocks[0], new(block.Block))
	require.ErrorIs(t, err, source.ErrBadInput)
	require.ErrorContains(t, err, "3.bin")
}

func TestStaleBlockFiles(t *testing.T) {
	plan := survey(t, whole(loose(t, chain[5:9], chain[4].Extend(2, 2))), nil)
	plans(t, plan, chain[5:9])
	require.Contains(t, warnings(plan), "skipped 2 blocks off the most-work chain")
	refused(t, whole(loose(t, chain[5:9], chain[4].Extend(3, 2)[2:])), nil, "cannot be on one chain")
}

func TestHeightsOfBlockFiles(t *testing.T) {
	folder := func(files ...string) string {
		dir := t.TempDir()
		for i := 0; i < len(files); i += 2 {
			copyReal(t, "mainnet/scattered/"+files[i]+".bin", dir, files[i+1])
		}
		return dir
	}
	heights := func(plan *source.Plan) (all []int64) {
		for _, loc := range plan.Blocks {
			all = append(all, loc.Height)
		}
		return all
	}
	require.Equal(t, []int64{170, 237500}, heights(survey(t, whole(folder("000170", "block-170.raw", "237500", "a.bin")), nil)))
	require.Equal(t, []int64{32255, 32256}, heights(survey(t, whole(folder("032255", "a.bin", "032256", "32256.bin")), nil)))

	plan := survey(t, whole(folder("032255", "32255.bin", "032256", "99.bin")), nil)
	require.Equal(t, []int64{32255, 32256}, heights(plan))
	require.Contains(t, warnings(plan), "99.bin is at 32256")

	unnamed := folder("100000", "a.bin")
	refused(t, whole(unnamed), nil, "--from")
	require.Equal(t, []int64{100000}, heights(survey(t, window(unnamed, 100000, -1), nil)))

	refused(t, whole(folder("100000", "a.bin", "000170", "170.bin")), nil, "a.bin", "put the height in the file's name")
	refused(t, whole(folder("237500", "7.bin")), nil, "named for height 7, but the coinbase puts it at 237500")
	refused(t, whole(folder("100000", "800000.bin")), nil, "its coinbase does not say so")
	refused(t, whole(folder("100000", "1.bin")), nil, "genesis")
}

func TestNetworkOfBlockFiles(t *testing.T) {
	extract := func(rel string, height int) string {
		dir := t.TempDir()
		plan := survey(t, window(realdata.Path(t, rel), int64(height), int64(height)), nil)
		each(t, plan, func(_ *source.Reader, _ source.Location, b *block.Block) {
			write(t, filepath.Join(dir, fmt.Sprint(height, ".bin")), b.Raw)
		})
		return dir
	}
	require.Equal(t, "signet", survey(t, whole(extract("chains/signet", 50)), nil).Network)
	testnet := extract("chains/testnet3-no-genesis", 3000)
	require.Equal(t, "testnet3", survey(t, whole(testnet), nil).Network)
	refused(t, on(testnet, "mainnet"), nil, "holds testnet3 blocks")

	mainnet, err := os.ReadFile(realdata.Path(t, "mainnet/scattered/237500.bin"))
	require.NoError(t, err)
	write(t, filepath.Join(testnet, "4.bin"), mainnet)
	refused(t, whole(testnet), nil, "4.bin is a mainnet block", "testnet3")
}
