package undo

import (
	"crypto/sha256"
	"errors"
	"fmt"

	"github.com/btcsuite/btcd/chaincfg/v2"
	"github.com/btcsuite/btcd/chainhash/v2"

	"github.com/assay-btc/assay/internal/network"
	"github.com/assay-btc/assay/services/parser/source/blkfile"
)

// maxPayload is above what any block can spend: 25,000 inputs of 10,000-byte scripts.
const maxPayload = 256 << 20

const longestCompactSize = 9

type record struct {
	offset int64 // of the payload
	size   uint32
}

// File is a rev file whose records are listed, but not read. It is not safe for concurrent use.
type File struct {
	rev     *blkfile.File
	blocks  neighbours
	records []record
	faults  []blkfile.Fault

	// A record is in unclaimed, by its number of transactions, until claim moves
	// it to claimed, under the parent that its checksum names, or to unowned.
	unclaimed, unowned map[uint64][]int
	claimed            map[chainhash.Hash][]int
	next               int  // the record after the last match, or 0
	parsed             bool // every record is known to be well-formed

	buf     []byte
	decoder Decoder
}

// List lists the records of rev and the headers of its blk file. The caller closes both, rev after its last Find.
func List(rev, blk *blkfile.File, params *chaincfg.Params) (*File, error) {
	blocks, err := listNeighbours(blk, params)
	if err != nil {
		return nil, err
	}
	f := &File{
		rev: rev, blocks: blocks,
		unclaimed: map[uint64][]int{}, unowned: map[uint64][]int{}, claimed: map[chainhash.Hash][]int{},
	}
	f.faults, err = rev.Walk(network.MagicOf(params), f.visit)
	return f, err
}

func (f *File) visit(offset int64, size uint32) (end int64, cause string, err error) {
	end = offset + int64(size) + chainhash.HashSize
	switch {
	case size == 0 || size > maxPayload:
		return 0, fmt.Sprintf("a record with the impossible length %d", size), nil
	case end > f.rev.Size:
		return 0, blkfile.CauseTorn, nil
	}
	prefix, err := f.rev.Peek(offset, longestCompactSize)
	if err != nil {
		return 0, "", err
	}
	txs := (&cursor{data: prefix}).compactSize()
	f.unclaimed[txs] = append(f.unclaimed[txs], len(f.records))
	f.records = append(f.records, record{offset, size})
	return end, "", nil
}

// sealed is a record in memory: room for a parent hash, the payload, the checksum.
type sealed []byte

// read returns a record, valid until the next read.
func (f *File) read(index int) (sealed, error) {
	r := f.records[index]
	size := chainhash.HashSize + int(r.size) + chainhash.HashSize
	if cap(f.buf) < size {
		f.buf = make([]byte, size+size/4)
	}
	body, err := f.rev.Read(f.buf[chainhash.HashSize:], r.offset, size-chainhash.HashSize)
	if err == nil && len(body) < size-chainhash.HashSize {
		err = f.damage(index, errors.New("the file has shrunk"))
	}
	return f.buf[:size], err
}

func (s sealed) payload() []byte { return s[chainhash.HashSize : len(s)-chainhash.HashSize] }

// follows reports whether the checksum is that of a child of parent.
func (s sealed) follows(parent *chainhash.Hash) bool {
	copy(s, parent[:])
	end := len(s) - chainhash.HashSize
	once := sha256.Sum256(s[:end])
	return sha256.Sum256(once[:]) == [sha256.Size]byte(s[end:])
}

func (f *File) damage(index int, cause error) error {
	return fmt.Errorf("the undo record at offset %d is damaged: %w", f.records[index].offset, cause)
}
