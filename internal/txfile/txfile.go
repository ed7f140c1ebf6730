// Package txfile reads transactions in the forms in which people get them from
// explorers and nodes: Esplora's and Bitcoin Core's JSON, JSON Lines, hex and raw
// bytes, gzipped or not. It streams, and holds one record at a time. A record is
// a line of hex, or a JSON object that stands alone or in a top-level array.
package txfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/btcsuite/btcd/chainhash/v2"
	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/assay-btc/assay/internal/block"
)

// The limits. A file may hold any number of records.
const (
	MaxRecord = 128 << 20 // bytes of text
	MaxRaw    = 4_000_000 // bytes of a transaction or block, as in consensus
	MaxTxs    = 100_000   // in one record; a block holds fewer than 17,000
)

// Tx is a transaction. A coinbase has no Inputs.
type Tx struct {
	ID      chainhash.Hash // as the JSON states it, or else computed
	Inputs  []Input
	Outputs []Coin
	Time    int64 // of its block, in Unix seconds; 0 if not stated
	Line    int   // on which it starts; 0 in a raw file
}

// Coin is an output.
type Coin struct {
	Value  int64
	Script []byte
}

// Input has the coin that it spends, if Known.
type Input struct {
	Coin
	Known   bool
	Sighash block.Sighash
}

// BadRecord is a record, or a transaction in one, that was left out.
type BadRecord struct {
	Line int
	Err  error
}

func (e *BadRecord) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }
func (e *BadRecord) Unwrap() error { return e.Err }

// Read yields each transaction, which is valid until the next, or else an
// error. It goes on after a *BadRecord; any other error is the last.
func Read(r io.Reader) iter.Seq2[*Tx, error] {
	return func(yield func(*Tx, error) bool) {
		in, raw, err := open(r)
		switch {
		case err != nil:
			yield(nil, err)
		case raw:
			readRaw(in, yield)
		default:
			(&text{window: window{source: in, line: 1}, yield: yield}).read()
		}
	}
}

// open unpacks a file, and tells raw bytes from text: a transaction's version
// and a block's parent hash have zero bytes.
func open(r io.Reader) (in *bufio.Reader, raw bool, err error) {
	const bufferSize, headerSize = 64 << 10, 80
	in = bufio.NewReaderSize(&stickyReader{Reader: r}, bufferSize)
	if start, _ := in.Peek(2); string(start) == "\x1f\x8b" { // the next Peek repeats an error
		if r, err = gzip.NewReader(in); err != nil {
			return nil, false, fmt.Errorf("its gzip header is damaged: %w", err)
		}
	} else {
		r = in
	}
	in = bufio.NewReaderSize(&stickyReader{Reader: transform.NewReader(r, unicode.BOMOverride(transform.Nop))}, bufferSize)
	start, _ := in.Peek(headerSize)
	return in, bytes.IndexByte(start, 0) >= 0, nil
}

// stickyReader repeats its first error, which a Peek would otherwise use up.
type stickyReader struct {
	io.Reader
	err error
}

func (s *stickyReader) Read(p []byte) (n int, err error) {
	if s.err == nil {
		if n, s.err = s.Reader.Read(p); errors.Is(s.err, io.ErrUnexpectedEOF) {
			s.err = errors.New("the gzip file is cut short")
		}
	}
	return n, s.err
}
