package source_test

import (
	"encoding/binary"
	"fmt"
	"slices"
	"testing"

	"github.com/btcsuite/btcd/chaincfg/v2"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/internal/block"
	"github.com/assay-btc/assay/internal/network"
	"github.com/assay-btc/assay/services/parser/source"
	"github.com/assay-btc/assay/services/parser/source/header"
	st "github.com/assay-btc/assay/services/parser/source/sourcetest"
)

// A million simulated blocks that share one small body, in 100 XOR-ed files.
func BenchmarkSurvey(b *testing.B) {
	const files, perFile = 100, 10_000
	folder, record := st.NewFolder(b, key), st.Blk(chain[1])
	raw, tip := record[8:], chain[0].Hash
	for file := range files {
		var data []byte
		for range perFile {
			copy(raw[4:], tip[:])
			for nonce := uint32(0); ; nonce++ {
				binary.LittleEndian.PutUint32(raw[76:], nonce)
				if h := header.Parse(raw); network.Proves(&chaincfg.RegressionNetParams, &h.Hash, h.Bits) {
					tip = h.Hash
					break
				}
			}
			data = append(data, record...)
		}
		folder.Append(fmt.Sprintf("blk%05d.dat", file), data)
	}
	b.ReportAllocs()
	for b.Loop() {
		require.Len(b, survey(b, whole(folder.Dir), nil).Blocks, files*perFile)
	}
}

// The worst case for matching: all records have the same counts, every tenth
// block has a sibling, and the last tenth have no record. ns/block should not grow.
func BenchmarkPrevouts(b *testing.B) {
	for _, n := range []int{2000, 20_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			blocks := slices.Clone(chain[:21])
			for i, next := range alike(chain[20], n, 2) {
				if i%10 == 0 {
					blocks = append(blocks, alike(blocks[len(blocks)-1], 1, 3)...)
				}
				blocks = append(blocks, next)
			}
			folder := st.NewFolder(b, key)
			folder.Append(blk0, st.Blk(blocks...))
			folder.Append(rev0, st.Rev(blocks[:n]...))
			plan := survey(b, whole(folder.Dir), nil)
			for b.Loop() {
				each(b, plan, func(r *source.Reader, loc source.Location, decoded *block.Block) {
					_, err := r.Prevouts(loc, decoded, loc.Height)
					require.NoError(b, err)
				})
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*n), "ns/block")
		})
	}
}
