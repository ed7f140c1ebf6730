package source_test

import (
	"encoding/csv"
	"encoding/hex"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/btcsuite/btcd/chainhash/v2"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/internal/block"
	"github.com/assay-btc/assay/internal/realdata"
	"github.com/assay-btc/assay/services/parser/source"
	st "github.com/assay-btc/assay/services/parser/source/sourcetest"
)

const rev0 = "rev00000.dat"

func spent(b *st.Block, below int64) []source.Prevout {
	want := append([]source.Prevout{}, slices.Concat(b.Spent...)...)
	for i := range want {
		if want[i].Height >= below {
			want[i].Script = nil
		}
	}
	return want
}

// prevoutsAt reads one block's prevouts with a new Reader.
func prevoutsAt(t *testing.T, path string, height int64) (prevouts []source.Prevout, err error) {
	t.Helper()
	each(t, survey(t, window(path, height, height), nil), func(r *source.Reader, loc source.Location, b *block.Block) {
		prevouts, err = r.Prevouts(loc, b, height)
	})
	return prevouts, err
}

// alike returns blocks whose undo records all have the same counts.
func alike(parent *st.Block, n int, seed uint64) (blocks []*st.Block) {
	for range n {
		parent = parent.Child(st.Options{Seed: seed, Inputs: []int{1, 2}})
		blocks = append(blocks, parent)
	}
	return blocks
}

func TestPrevoutsInConnectionOrder(t *testing.T) {
	folder := st.NewFolder(t, key)
	for file := range 3 {
		blocks := slices.Clone(chain[500*file : 500*file+500])
		folder.Append("rev0000"+strconv.Itoa(file)+".dat", st.Rev(blocks...))
		slices.Reverse(blocks)
		folder.Append("blk0000"+strconv.Itoa(file)+".dat", st.Blk(blocks...))
	}
	folder.Reserve(rev0, 1<<20)
	each(t, survey(t, window(folder.Dir, 200, -1), nil), func(r *source.Reader, loc source.Location, b *block.Block) {
		got, err := r.Prevouts(loc, b, 200)
		require.NoError(t, err)
		require.Equal(t, spent(chain[loc.Height], 200), got)
	})
}

func TestPrevoutsOfSiblings(t *testing.T) {
	main, twin := alike(chain[20], 3, 2), alike(chain[20], 2, 3)
	other := chain[20].Child(st.Options{Seed: 3, Inputs: []int{2, 1}})
	want := spent(main[0], 21)
	require.NotEqual(t, want, spent(twin[0], 21))
	for name, c := range map[string]struct {
		connected []*st.Block
		want      []source.Prevout
	}{
		"other counts":          {[]*st.Block{other, main[0]}, want},
		"same counts":           {[]*st.Block{twin[0], main[0], main[1]}, want},
		"there and back":        {[]*st.Block{main[0], twin[0], twin[1], main[1], main[2]}, want},
		"only the sibling's":    {twin, nil},
		"nothing to tell which": {[]*st.Block{twin[0], main[0]}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			folder := oneFile(t, st.Blk(slices.Concat(chain[:21], twin, []*st.Block{other}, main)...))
			folder.Append(rev0, st.Rev(chain[:21]...), st.Rev(c.connected...))
			got, err := prevoutsAt(t, folder.Dir, 21)
			require.NoError(t, err)
			require.Equal(t, c.want, got)
		})
	}
}

func TestPrevoutsNotWritten(t *testing.T) {
	blocks := slices.Concat(chain[:21], alike(chain[20], 10, 2))
	folder := oneFile(t, st.Blk(blocks...))
	for _, path := range []string{folder.Dir, loose(t, blocks)} {
		got, err := prevoutsAt(t, path, 25)
		require.NoError(t, err)
		require.Nil(t, got)
	}
	folder.Append(rev0, st.Rev(blocks[:25]...))
	folder.Reserve(rev0, 4096)
	got, err := prevoutsAt(t, folder.Dir, 25)
	require.NoError(t, err)
	require.Nil(t, got)
}

func TestEveryDamageToAnUndoRecordIsAnError(t *testing.T) {
	blocks := slices.Concat(chain[:21], alike(chain[20], 10, 2))
	record := st.Rev(blocks[25])
	for at := 1; at <= len(record); at++ {
		for _, rest := range [][]byte{slices.Concat(flip(record, at), st.Rev(blocks[26:]...)), flip(record, at), record[:min(at, len(record)-1)]} {
			folder := oneFile(t, st.Blk(blocks...))
			folder.Append(rev0, st.Rev(blocks[:25]...), rest)
			_, err := prevoutsAt(t, folder.Dir, 25)
			require.ErrorIs(t, err, source.ErrBadInput, "byte %d", at)
			require.Regexp(t, rev0+".*height 25.*offset", err)
			got, err := prevoutsAt(t, folder.Dir, 24)
			require.NoError(t, err)
			require.Equal(t, spent(blocks[24], 24), got)
		}
	}
}

func TestPrevoutsBeyondCoresRecords(t *testing.T) {
	got, err := prevoutsAt(t, realdata.Path(t, "chains/mainnet-two-files"), 30)
	require.NoError(t, err)
	require.Equal(t, []source.Prevout{}, got)
	got, err = prevoutsAt(t, realdata.Path(t, "chains/mainnet-two-files"), 170)
	require.NoError(t, err)
	require.Nil(t, got)
}

// The blocks and what they spend are mainnet's; the rev file is written here.
func TestPrevoutsOfRealBlocks(t *testing.T) {
	for _, name := range []string{"255018", "361582", "739990"} {
		raw, err := os.ReadFile(realdata.Path(t, "mainnet/scattered/"+name+".bin"))
		require.NoError(t, err)
		file, err := os.Open(realdata.Path(t, "mainnet/prevouts/"+name+".csv"))
		require.NoError(t, err)
		rows, err := csv.NewReader(file).ReadAll()
		require.NoError(t, err)
		require.NoError(t, file.Close())

		var decoded block.Block
		require.NoError(t, decoded.Decode(raw))
		b := &st.Block{Raw: raw, Parent: chainhash.Hash(raw[4:])}
		b.Height, _ = block.CoinbaseHeight(raw)
		for _, tx := range decoded.Txs[1:] {
			var prevouts []source.Prevout
			for _, row := range rows[tx.FirstInput:][:tx.Inputs] {
				value, err := strconv.ParseInt(row[2], 10, 64)
				require.NoError(t, err)
				script, err := hex.DecodeString(row[3])
				require.NoError(t, err)
				prevouts = append(prevouts, source.Prevout{Height: b.Height - 1, Value: value, Script: script})
			}
			b.Spent = append(b.Spent, prevouts)
		}
		folder, mainnet := st.NewFolder(t, key), []byte{0xf9, 0xbe, 0xb4, 0xd9}
		folder.Append("blk00090.dat", mainnet, st.Blk(b)[4:])
		folder.Append("rev00090.dat", mainnet, st.Rev(b)[4:])
		got, err := prevoutsAt(t, folder.Path("blk00090.dat"), b.Height)
		require.NoError(t, err)
		require.Equal(t, spent(b, b.Height), got)
	}
}
