package simulate_test

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/btcsuite/btcd/btcutil/v2"
	"github.com/btcsuite/btcd/chaincfg/v2"
	"github.com/btcsuite/btcd/chainhash/v2"
	"github.com/btcsuite/btcd/txscript/v2"
	"github.com/btcsuite/btcd/wire/v2"

	"github.com/assay-btc/assay/internal/simulate"
)

var regtest = &chaincfg.RegressionNetParams

// chain is a simulation read back with btcd alone.
type chain struct {
	dir     string
	summary simulate.Summary
	truth   *simulate.Truth
	stored  []*btcutil.Block // in file order
	files   map[chainhash.Hash]string
	best    []*btcutil.Block
	txs     []*tx // of the best chain, in order
	byID    map[string]*tx
}

type tx struct {
	*wire.MsgTx
	id      string
	height  int
	time    int64
	spent   []*wire.TxOut // nil for a coinbase
	parents []*tx
	spentBy []*tx
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func run(t *testing.T, o simulate.Options) (string, simulate.Summary) {
	t.Helper()
	o.Dir = t.TempDir()
	summary, err := simulate.Run(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	return o.Dir, summary
}

func load(t *testing.T, o simulate.Options) *chain {
	t.Helper()
	c := &chain{files: map[chainhash.Hash]string{}, byID: map[string]*tx{}}
	c.dir, c.summary = run(t, o)
	c.truth = must(simulate.ReadTruth(c.dir))
	byHash := map[chainhash.Hash]*btcutil.Block{}
	for _, path := range must(filepath.Glob(filepath.Join(c.dir, "blocks", "blk*.dat"))) {
		for _, record := range records(t, path, 0) {
			b := must(btcutil.NewBlockFromBytes(record))
			c.stored, byHash[*b.Hash()], c.files[*b.Hash()] = append(c.stored, b), b, path
		}
	}
	for b := c.stored[len(c.stored)-1]; b != nil; b = byHash[b.MsgBlock().Header.PrevBlock] {
		c.best = append(c.best, b)
	}
	slices.Reverse(c.best)
	c.link()
	return c
}

func (c *chain) link() {
	byHash := map[chainhash.Hash]*tx{}
	for height, b := range c.best {
		for i, raw := range b.Transactions() {
			x := &tx{MsgTx: raw.MsgTx(), id: raw.Hash().String(), height: height, time: b.MsgBlock().Header.Timestamp.Unix()}
			x.spentBy = make([]*tx, len(x.TxOut))
			for _, in := range x.TxIn {
				if from := in.PreviousOutPoint; i > 0 {
					parent := byHash[from.Hash]
					parent.spentBy[from.Index] = x
					x.parents, x.spent = append(x.parents, parent), append(x.spent, parent.TxOut[from.Index])
				}
			}
			c.txs, c.byID[x.id], byHash[*raw.Hash()] = append(c.txs, x), x, x
		}
	}
}

// records splits a blk or rev file, whose records have trailer bytes beyond their length.
func records(t *testing.T, path string, trailer int) (all [][]byte) {
	t.Helper()
	data, key := must(os.ReadFile(path)), must(os.ReadFile(filepath.Join(filepath.Dir(path), "xor.dat")))
	for i := range data {
		data[i] ^= key[i%8]
	}
	for len(data) > 0 {
		if !bytes.HasPrefix(data, []byte{0xfa, 0xbf, 0xb5, 0xda}) {
			t.Fatalf("%s: a record lacks regtest's magic", path)
		}
		end := 8 + int(binary.LittleEndian.Uint32(data[4:])) + trailer
		all, data = append(all, data[8:end]), data[end:]
	}
	return all
}

func undoPath(blk string) string {
	return filepath.Join(filepath.Dir(blk), strings.Replace(filepath.Base(blk), "blk", "rev", 1))
}

// scriptType is btcd's class, refined where that has none.
func scriptType(script []byte) string {
	switch class := txscript.GetScriptClass(script); {
	case bytes.Equal(script, []byte{0x51, 2, 0x4e, 0x73}):
		return "anchor"
	case txscript.IsWitnessProgram(script) && script[0] > txscript.OP_1:
		return "future witness"
	case class == txscript.PubKeyTy && len(script) == 67:
		return "uncompressed pubkey"
	default:
		return class.String()
	}
}

// addressOf serves the script types that wallets use.
func addressOf(out *wire.TxOut) string {
	_, addresses, _, _ := txscript.ExtractPkScriptAddrs(out.PkScript, regtest)
	return addresses[0].EncodeAddress()
}
