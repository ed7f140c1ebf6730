package source_test

import (
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/internal/realdata"
	"github.com/assay-btc/assay/services/parser/source"
	st "github.com/assay-btc/assay/services/parser/source/sourcetest"
)

func window(path string, from, to int64) source.Request {
	return source.Request{Path: path, From: from, To: to}
}

func TestDamageInMidChain(t *testing.T) {
	record, before := st.Blk(chain[10]), st.Blk(chain[:10]...)
	for name, damaged := range map[string][]byte{
		"magic":          flip(record, 0),
		"shorter length": withLength(record, 100),
		"longer length":  withLength(record, 1000),
		"bits":           flip(record, 8+75),
		"cut":            record[:120],
		"zeroed":         make([]byte, len(record)),
	} {
		t.Run(name, func(t *testing.T) {
			dir := oneFile(t, before, damaged, st.Blk(chain[11:30]...)).Dir
			refused(t, whole(dir), nil, "breaks at height 10", blk0, fmt.Sprint("at offset ", len(before)), "strands 19 later blocks", "--to 9 or --from 11")
			refused(t, window(dir, 10, -1), nil, "breaks at height 10", "scan with --from 11")
			plans(t, survey(t, window(dir, -1, 9), nil), chain[:10])
			plans(t, survey(t, window(dir, 11, -1), nil), chain[11:30])
		})
	}
}

func TestDamageAtTheStart(t *testing.T) {
	dir := oneFile(t, make([]byte, 2000), st.Blk(chain[5:30]...)).Dir
	refused(t, whole(dir), nil, "below height 5 are lost", "--from 5")
}

func TestLossInMidChain(t *testing.T) {
	refused(t, whole(oneFile(t, st.Blk(chain[:100]...), st.Blk(chain[101:]...)).Dir), nil,
		"breaks at height 100", "in no file", "strands 1,400 later blocks", blk0, "offset")

	folder := st.NewFolder(t, key)
	folder.Add(0, chain[:10]...)
	folder.Add(2, chain[20:30]...)
	refused(t, whole(folder.Dir), nil, "breaks at height 10", "blk00001.dat is missing", "strands 10 later blocks")

	folder.Append("blk00001.dat", st.Blk(chain[10:15]...), st.Blk(chain[15])[:120])
	refused(t, whole(folder.Dir), nil, "breaks at height 15", "blk00001.dat holds a record that runs past the end")
}

func TestDamageBeforeBIP34(t *testing.T) {
	dir := t.TempDir()
	plan := survey(t, whole(realdata.Path(t, "chains/mainnet-two-files")), nil)
	data, err := os.ReadFile(realdata.Path(t, "chains/mainnet-two-files/"+blk0))
	require.NoError(t, err)
	at := plan.Blocks[200].Offset
	write(t, dir+"/"+blk0, flip(data, int(at)+78))
	refused(t, whole(dir), nil, "breaks at height 200", fmt.Sprint("proof of work at offset ", at-8), "strands 99 later blocks")

	write(t, dir+"/"+blk0, slices.Concat(data[:at-8], data[plan.Blocks[201].Offset-8:]))
	plan = survey(t, whole(dir), nil)
	require.Len(t, plan.Blocks, 200)
	require.Contains(t, warnings(plan), "left out 99 blocks")
}

func TestSyncingNode(t *testing.T) {
	beingWritten := st.Blk(chain[100])[:120]
	plan := survey(t, whole(oneFile(t, st.Blk(chain[:100]...), st.Blk(chain[110:400]...), st.Blk(chain[1124]), beingWritten).Dir), nil)
	plans(t, plan, chain[:100])
	require.Contains(t, warnings(plan), "ends at height 99, because block 100 is absent")
	require.Contains(t, warnings(plan), "291 blocks")

	refused(t, whole(oneFile(t, st.Blk(chain[:100]...), st.Blk(chain[1125])).Dir), nil, "breaks at height 100")
}

func TestPrunedNode(t *testing.T) {
	folder := st.NewFolder(t, key)
	folder.Add(4, slices.Concat(chain[100:103], chain[105:120], chain[121:200])...)
	folder.Add(5, slices.Concat(chain[200:1400], chain[1405:1410])...)
	plan := survey(t, whole(folder.Dir), nil)
	plans(t, plan, chain[121:1400])
	require.True(t, plan.Pruned)
	require.Contains(t, warnings(plan), "starts at height 121")
	require.Contains(t, warnings(plan), "ends at height 1399")

	plans(t, survey(t, window(folder.Dir, 110, 150), nil), chain[121:151])
	plans(t, survey(t, window(folder.Dir, 106, 110), nil), chain[106:111])
	plans(t, survey(t, window(folder.Dir, 1000, 1005), nil), chain[1000:1006])
	refused(t, window(folder.Dir, -1, 50), nil, "no block between")
}

func TestPruningHidesNoDamage(t *testing.T) {
	folder := st.NewFolder(t, key)
	folder.Append("blk00004.dat", st.Blk(chain[100:110]...), st.Blk(chain[110])[:120], st.Blk(chain[111:200]...))
	refused(t, whole(folder.Dir), nil, "breaks at height 110")
}

func TestHeightsFromTheFlag(t *testing.T) {
	path := realdata.Path(t, "chains/mainnet-two-files/blk00001.dat")
	refused(t, whole(path), nil, "height of the first block", "--from")
	plan := survey(t, window(path, 300, -1), nil)
	require.EqualValues(t, 599, plan.Blocks[299].Height)
	require.Contains(t, warnings(plan), "taken to be at --from 300")
	refused(t, window(path, 0, -1), nil, "does not follow mainnet's genesis block")
	refused(t, window(path, 500_000, -1), nil, "its coinbase does not say so")
}

func TestWindows(t *testing.T) {
	dir := oneFile(t, st.Blk(chain[:30]...)).Dir
	plans(t, survey(t, window(dir, 0, 0), nil), chain[:1])
	plan := survey(t, window(dir, 25, 99), nil)
	plans(t, plan, chain[25:30])
	require.Equal(t, []string{"the source ends at height 29, below --to 99"}, plan.Warnings)
	refused(t, window(dir, 30, -1), nil, "heights 0-29")
	refused(t, window(dir, 9, 8), nil, "--from 9 is above --to 8")
	refused(t, window(dir, -2, -1), nil, "negative")
}
