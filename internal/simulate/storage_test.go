package simulate_test

import (
	"bytes"
	"os"
	"slices"
	"testing"

	"github.com/btcsuite/btcd/btcec/v2"
	"github.com/btcsuite/btcd/btcutil/v2"
	"github.com/btcsuite/btcd/chainhash/v2"
	"github.com/btcsuite/btcd/wire/v2"
)

// checkStorage finds the late and stale blocks, and reads every undo record back.
func checkStorage(t *testing.T, c *chain) {
	t.Helper()
	heights := map[chainhash.Hash]int{}
	for height, b := range c.best {
		heights[*b.Hash()] = height
	}
	var stale []string
	var early int
	var size int64
	seen := map[chainhash.Hash]bool{*regtest.GenesisHash: true}
	byFile := map[string][]*btcutil.Block{}
	for _, b := range c.stored[1:] {
		parent := b.MsgBlock().Header.PrevBlock
		if _, best := heights[*b.Hash()]; !best {
			stale = append(stale, b.Hash().String())
			checkBlock(t, b, heights[parent]+1)
		}
		if !seen[parent] {
			early++
		}
		b.SetHeight(int32(heights[parent] + 1))
		seen[*b.Hash()], byFile[c.files[*b.Hash()]] = true, append(byFile[c.files[*b.Hash()]], b)
	}
	for path, blocks := range byFile {
		size += must(os.Stat(path)).Size()
		slices.SortStableFunc(blocks, func(a, b *btcutil.Block) int { return int(a.Height() - b.Height()) })
		undos := records(t, undoPath(path), chainhash.HashSize)
		if len(undos) != len(blocks) {
			t.Fatalf("%s: %d undo records for %d blocks", path, len(undos), len(blocks))
		}
		for i, b := range blocks {
			checkUndo(t, c, b, undos[i])
		}
	}
	if early == 0 || len(stale) == 0 || !slices.Equal(stale, c.truth.StaleBlocks) || size != c.summary.Bytes {
		t.Errorf("%d blocks before their parents, stale blocks %v, %d bytes", early, stale, size)
	}
}

func checkUndo(t *testing.T, c *chain, b *btcutil.Block, record []byte) {
	t.Helper()
	payload, checksum := record[:len(record)-32], record[len(record)-32:]
	if !bytes.Equal(checksum, chainhash.DoubleHashB(slices.Concat(b.MsgBlock().Header.PrevBlock[:], payload))) {
		t.Fatalf("height %d: wrong undo checksum", b.Height())
	}
	r, txs := bytes.NewBuffer(payload), b.Transactions()[1:]
	good := int(must(wire.ReadVarInt(r, 0))) == len(txs)
	for _, raw := range txs {
		x := c.byID[raw.Hash().String()]
		good = good && int(must(wire.ReadVarInt(r, 0))) == len(x.spent)
		for i, out := range x.spent {
			code := 2 * uint64(x.parents[i].height)
			if x.parents[i].spent == nil {
				code++
			}
			good = good && varint(r) == code && varint(r) == 0 &&
				expandAmount(varint(r)) == out.Value && bytes.Equal(expandScript(r), out.PkScript)
		}
	}
	if !good || r.Len() > 0 {
		t.Fatalf("height %d: the undo record differs from the coins spent", b.Height())
	}
}

func varint(r *bytes.Buffer) (n uint64) {
	for {
		b := must(r.ReadByte())
		if n = n<<7 | uint64(b&0x7f); b < 0x80 {
			return n
		}
		n++
	}
}

func expandAmount(x uint64) int64 {
	if x == 0 {
		return 0
	}
	zeros, rest := (x-1)%10, (x-1)/10
	n := rest + 1
	if zeros < 9 {
		n = rest/9*10 + rest%9 + 1
	}
	for range zeros {
		n *= 10
	}
	return int64(n)
}

func expandScript(r *bytes.Buffer) []byte {
	switch code := varint(r); code {
	case 0:
		return slices.Concat([]byte{0x76, 0xa9, 20}, r.Next(20), []byte{0x88, 0xac})
	case 1:
		return slices.Concat([]byte{0xa9, 20}, r.Next(20), []byte{0x87})
	case 2, 3:
		return slices.Concat([]byte{33, byte(code)}, r.Next(32), []byte{0xac})
	case 4, 5:
		key := must(btcec.ParsePubKey(slices.Concat([]byte{byte(code - 2)}, r.Next(32))))
		return slices.Concat([]byte{65}, key.SerializeUncompressed(), []byte{0xac})
	default:
		return r.Next(int(code - 6))
	}
}
