package source_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/btcsuite/btcd/chainhash/v2"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/internal/block"
	"github.com/assay-btc/assay/internal/words"
	"github.com/assay-btc/assay/services/parser/source"
	st "github.com/assay-btc/assay/services/parser/source/sourcetest"
)

const (
	key  = 0x9547_3930_f368_0c28
	blk0 = "blk00000.dat"
)

// chain is longer than Core's download window. Tests must not change it.
var chain = slices.Clip(st.Chain(1500, 1))

func ids(blocks []*st.Block) (all []string) {
	for _, b := range blocks {
		all = append(all, id(b.Height, b.Hash))
	}
	return all
}

func id(height int64, hash chainhash.Hash) string { return fmt.Sprintf("%d %x", height, hash[:8]) }

// plans checks that a plan adds these blocks, and that they can be read.
func plans(t *testing.T, plan *source.Plan, want ...[]*st.Block) {
	t.Helper()
	var got []string
	each(t, plan, func(_ *source.Reader, loc source.Location, b *block.Block) { got = append(got, id(loc.Height, b.Hash)) })
	require.Equal(t, ids(slices.Concat(want...)), got)
}

func oneFile(t *testing.T, parts ...[]byte) *st.Folder {
	folder := st.NewFolder(t, key)
	folder.Append(blk0, parts...)
	return folder
}

func flip(data []byte, at int) []byte {
	data = bytes.Clone(data)
	data[(at+len(data))%len(data)] ^= 0x40
	return data
}

func withLength(record []byte, length uint32) []byte {
	record = bytes.Clone(record)
	binary.LittleEndian.PutUint32(record[4:], length)
	return record
}

func TestXOR(t *testing.T) {
	folder := oneFile(t, st.Blk(chain[:20]...))
	folder.Reserve(blk0, 1<<20)
	for _, path := range []string{folder.Dir, folder.Path(blk0)} {
		plan := survey(t, whole(path), nil)
		plans(t, plan, chain[:20])
		require.Empty(t, plan.Warnings)
	}

	write(t, folder.Path("xor.dat"), []byte("12345678"))
	refused(t, whole(folder.Dir), nil, "xor.dat", "the key is not theirs")
	write(t, folder.Path("xor.dat"), []byte("123"))
	refused(t, whole(folder.Dir), nil, "xor.dat has 3 bytes")
	require.NoError(t, os.Remove(folder.Path("xor.dat")))
	refused(t, whole(folder.Dir), nil, "key is missing", "xor.dat", "95473930f3680c28")
	refused(t, whole(folder.Path(blk0)), nil, "key is missing")

	pruned := st.NewFolder(t, key)
	pruned.Add(7, chain[50:60]...)
	require.NoError(t, os.Remove(pruned.Path("xor.dat")))
	refused(t, whole(pruned.Dir), nil, "xor.dat, is missing")
}

func TestBetweenRecords(t *testing.T) {
	next := st.Blk(chain[10])
	for name, fault := range map[string][]byte{
		"zeros":               make([]byte, 100_000),
		"junk":                bytes.Repeat([]byte("junk"), 50_000),
		"one byte":            {0xfa},
		"a magic":             next[:4],
		"a length alone":      next[:8],
		"half a header":       next[:50],
		"half a block":        next[:150],
		"a length of 4 GiB":   withLength(next, 1<<32-1),
		"a length of 0":       withLength(next, 0),
		"a length beyond EOF": withLength(next, 3_000_000),
		"a huge count":        append(st.Frame(append(bytes.Clone(chain[10].Raw[:80]), 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x7f)), 0),
	} {
		t.Run(name, func(t *testing.T) {
			before := st.Blk(chain[:10]...)
			plan := survey(t, whole(oneFile(t, before, fault, st.Blk(chain[10:20]...)).Dir), nil)
			plans(t, plan, chain[:20])
			require.Len(t, plan.Warnings, 1)
			require.Regexp(t, fmt.Sprintf("%s holds .* at offset %d: skipped %s", blk0, len(before), words.Counted(len(fault), "byte")), plan.Warnings[0])

			plans(t, survey(t, whole(oneFile(t, fault, st.Blk(chain[:20]...)).Dir), nil), chain[:20])
		})
	}
}

func TestTornTail(t *testing.T) {
	last := st.Blk(chain[10])
	for _, xor := range []uint64{0, key} {
		for _, reserved := range []int64{0, 4096} {
			for cut := 1; cut < len(last)-8; cut += 7 {
				folder := st.NewFolder(t, xor)
				folder.Append(blk0, st.Blk(chain[:10]...), last[:cut])
				folder.Reserve(blk0, reserved)
				plan := survey(t, whole(folder.Dir), nil)
				plans(t, plan, chain[:10])
				require.Len(t, plan.Warnings, 1)
			}
		}
	}
}

func TestAnyOrderWithStaleAndRepeatedBlocks(t *testing.T) {
	blocks := slices.Concat(chain[:300], chain[100:150], chain[40].Extend(5, 2), chain[290].Extend(8, 2))
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(blocks), func(i, j int) { blocks[i], blocks[j] = blocks[j], blocks[i] })
	folder := st.NewFolder(t, key)
	for i := 0; i < len(blocks); i += 50 {
		folder.Add(i/50, blocks[i:min(i+50, len(blocks))]...)
	}
	plan := survey(t, whole(folder.Dir), nil)
	plans(t, plan, chain[:300])
	require.Empty(t, plan.Warnings)
}

func TestMostWorkThenFirstStored(t *testing.T) {
	hard, rival := chain[5].Child(st.Options{Seed: 2, Bits: st.HardBits}), chain[7].Extend(2, 2)
	best := func(parts ...[]*st.Block) *source.Plan {
		return survey(t, whole(oneFile(t, st.Blk(slices.Concat(parts...)...)).Dir), nil)
	}
	plans(t, best(chain[:9], []*st.Block{hard}), chain[:6], []*st.Block{hard})
	plans(t, best(chain[:10], rival), chain[:10])
	plans(t, best(rival, chain[:10]), chain[:8], rival)
	plans(t, best(rival[1:], chain[:10], rival[:1]), chain[:10])
}

func TestOneOfTwoCopiesIsDamaged(t *testing.T) {
	good, damaged := st.Blk(chain[5]), flip(st.Blk(chain[5]), -10)
	plan := survey(t, whole(oneFile(t, st.Blk(chain[:5]...), damaged, st.Blk(chain[6:10]...), good).Dir), nil)
	plans(t, plan, chain[:10])
	require.Contains(t, warnings(plan), "using another copy")
	plans(t, survey(t, whole(oneFile(t, st.Blk(chain[:10]...), damaged).Dir), nil), chain[:10])
}

func TestDamagedBodyFailsWhenRead(t *testing.T) {
	before := st.Blk(chain[:5]...)
	folder := oneFile(t, before, flip(st.Blk(chain[5]), -10), st.Blk(chain[6:10]...))
	plan := survey(t, whole(folder.Dir), nil)
	reader, err := source.Open(plan.Dir)
	require.NoError(t, err)
	defer reader.Close()

	var b block.Block
	err = reader.Block(plan.Blocks[5], &b)
	require.ErrorIs(t, err, source.ErrBadInput)
	require.EqualError(t, err, fmt.Sprintf("%s, offset %d: the block at height 5 is unreadable: %v", folder.Path(blk0), len(before)+8, b.Decode(flip(chain[5].Raw, -10))))

	for cause, change := range map[string]func(*source.Location){
		"the file has changed":   func(loc *source.Location) { loc.Hash = chain[2].Hash },
		"the file ends":          func(loc *source.Location) { loc.Offset += 1 << 20 },
		"no block can lie there": func(loc *source.Location) { loc.File = "../" + blk0 },
		"blk00009.dat":           func(loc *source.Location) { loc.File = "blk00009.dat" },
	} {
		loc := plan.Blocks[1]
		change(&loc)
		err = reader.Block(loc, &b)
		require.ErrorIs(t, err, source.ErrBadInput)
		require.ErrorContains(t, err, cause)
	}
}

func TestTooManyDamagedBlocks(t *testing.T) {
	refused(t, whole(oneFile(t, bytes.Repeat(withLength(st.Blk(chain[1]), 0), 1001)).Dir), nil, "more than 1000 damaged blocks")
}
