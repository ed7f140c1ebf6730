package sourcetest

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/btcsuite/btcd/chaincfg/v2"
	"github.com/btcsuite/btcd/chainhash/v2"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/internal/network"
)

// Frame returns a body behind regtest's magic and its length.
func Frame(body []byte) []byte {
	magic := network.MagicOf(&chaincfg.RegressionNetParams)
	return append(binary.LittleEndian.AppendUint32(magic[:], uint32(len(body))), body...)
}

// Blk returns the records of a blk file.
func Blk(blocks ...*Block) (data []byte) {
	for _, b := range blocks {
		data = append(data, Frame(b.Raw)...)
	}
	return data
}

// Rev returns the records of a rev file. The genesis block has none.
func Rev(blocks ...*Block) (data []byte) {
	for _, b := range blocks {
		if b.Height > 0 {
			payload := Payload(b.Spent)
			data = append(append(data, Frame(payload)...), chainhash.DoubleHashB(slices.Concat(b.Parent[:], payload))...)
		}
	}
	return data
}

// Folder is a blocks folder.
type Folder struct {
	Dir string
	key [8]byte
	tb  testing.TB
}

// NewFolder makes a temporary blocks folder. Unless key is 0, its files are XOR-ed and it has an xor.dat.
func NewFolder(tb testing.TB, key uint64) *Folder {
	f := &Folder{Dir: tb.TempDir(), tb: tb}
	if binary.BigEndian.PutUint64(f.key[:], key); key != 0 {
		require.NoError(tb, os.WriteFile(f.Path("xor.dat"), f.key[:], 0o644))
	}
	return f
}

// Path returns the path of a file in the folder.
func (f *Folder) Path(name string) string { return filepath.Join(f.Dir, name) }

// Add appends blocks to the blk file with a number, and their undo records to its rev file.
func (f *Folder) Add(number int, blocks ...*Block) {
	f.Append(fmt.Sprintf("blk%05d.dat", number), Blk(blocks...))
	f.Append(fmt.Sprintf("rev%05d.dat", number), Rev(blocks...))
}

// Append adds any bytes to a file, XOR-ed.
func (f *Folder) Append(name string, parts ...[]byte) {
	file, err := os.OpenFile(f.Path(name), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o644)
	require.NoError(f.tb, err)
	info, err := file.Stat()
	require.NoError(f.tb, err)
	data := slices.Concat(parts...)
	for i := range data {
		data[i] ^= f.key[(info.Size()+int64(i))%8]
	}
	_, err = file.Write(data)
	require.NoError(f.tb, err)
	require.NoError(f.tb, file.Close())
}

// Reserve adds plain zeros to a file, as Core's preallocation does.
func (f *Folder) Reserve(name string, n int64) {
	info, err := os.Stat(f.Path(name))
	require.NoError(f.tb, err)
	require.NoError(f.tb, os.Truncate(f.Path(name), info.Size()+n))
}
