package blkfile_test

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/btcsuite/btcd/chaincfg/v2"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/services/parser/source/blkfile"
	"github.com/assay-btc/assay/services/parser/source/sourcetest"
)

func scan(t *testing.T, data []byte) blkfile.Contents {
	folder := sourcetest.NewFolder(t, 0x0102030405060708)
	folder.Append("blk00000.dat", data)
	key, err := blkfile.LoadKey(folder.Dir)
	require.NoError(t, err)
	file, err := blkfile.Open(folder.Path("blk00000.dat"), key)
	require.NoError(t, err)
	defer file.Close()
	contents, err := file.Scan(&chaincfg.RegressionNetParams)
	require.NoError(t, err)
	return contents
}

func TestApplyAtAnyOffset(t *testing.T) {
	random, bytesOfKey := rand.New(rand.NewPCG(1, 1)), [8]byte{1, 2, 3, 4, 5, 6, 7, 8}
	for range 200 {
		offset, got := random.Int64N(1<<40), make([]byte, random.IntN(10_000))
		want := make([]byte, len(got))
		for i := range want {
			want[i] = bytesOfKey[(offset+int64(i))%8]
		}
		blkfile.NewKey(bytesOfKey).Apply(got, offset)
		require.Equal(t, want, got)
	}
}

func TestMagicAcrossReads(t *testing.T) {
	record := sourcetest.Blk(sourcetest.Genesis())
	for junk := 1; junk < 800; junk++ {
		contents := scan(t, slices.Concat(bytes.Repeat([]byte{0xfa}, junk), record))
		require.Len(t, contents.Records, 1)
		require.EqualValues(t, junk, contents.Faults[0].Size)
	}
}

// Every byte is in one record, in one fault, or among the zeros at the end.
func FuzzScan(f *testing.F) {
	data := sourcetest.Blk(sourcetest.Chain(3, 1)...)
	f.Add(data)
	f.Add(slices.Concat(data[:400], data, make([]byte, 20)))
	f.Fuzz(func(t *testing.T, data []byte) {
		contents := scan(t, data)
		ends := map[int64]int64{}
		for _, r := range contents.Records {
			ends[r.Offset-blkfile.FrameSize] = r.Offset + int64(r.Size)
		}
		for _, fault := range contents.Faults {
			ends[fault.Offset] = fault.Offset + fault.Size
		}
		var offset int64
		for range len(contents.Records) + len(contents.Faults) {
			require.Greater(t, ends[offset], offset)
			offset = ends[offset]
		}
		for ; offset < int64(len(data)); offset++ {
			require.Contains(t, []byte{0, byte(offset%8 + 1)}, data[offset])
		}
	})
}
