package txfile

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/btcsuite/btcd/chainhash/v2"

	"github.com/assay-btc/assay/internal/block"
	"github.com/assay-btc/assay/internal/network"
	"github.com/assay-btc/assay/internal/schema"
)

// record is the transactions of one record, and the memory that they share.
type record struct {
	entries []entry
	inputs  []Input
	outputs []Coin
	bytes   []byte
	block   block.Block
}

// entry is a transaction, or what is wrong with one.
type entry struct {
	Tx
	offset int // in the record's text
	err    error
}

func (r *record) reset() {
	r.entries, r.inputs, r.outputs, r.bytes = r.entries[:0], r.inputs[:0], r.outputs[:0], r.bytes[:0]
}

func readRaw(in io.Reader, yield func(*Tx, error) bool) {
	var r record
	raw, err := io.ReadAll(io.LimitReader(in, MaxRaw+1))
	if err == nil {
		err = r.addRaw(raw, 0)
	}
	if err != nil {
		yield(nil, err)
	}
	for i := range r.entries {
		if !yield(&r.entries[i].Tx, nil) {
			return
		}
	}
}

// addHex adds a transaction or a block.
func (r *record) addHex(digits []byte, offset int) {
	digits = bytes.TrimPrefix(digits, []byte("0x"))
	span, err := r.unhex(digits)
	switch {
	case errors.Is(err, hex.ErrLength):
		err = errors.New("the hex has an odd number of digits")
	case err != nil:
		err = errors.New("it is neither a JSON object nor hex")
	case len(digits) == chainhash.MaxHashStringSize:
		err = errTxidOnly
	default:
		err = r.addRaw(r.bytes[span.Start:span.End], offset)
	}
	if err != nil {
		r.entries = append(r.entries, entry{offset: offset, err: err})
	}
}

var errTxidOnly = errors.New("a txid alone says nothing of its transaction; give the transaction, getblock's verbosity 2 or 3, or use `assay tx`")

func (r *record) unhex(digits []byte) (span block.Span, err error) {
	span.Start = uint32(len(r.bytes))
	r.bytes, err = hex.AppendDecode(r.bytes, digits)
	span.End = uint32(len(r.bytes))
	return span, err
}

// addRaw adds a transaction or a block. Bytes do not pass for both, since each
// must end with the last byte, and a block must match its merkle root.
func (r *record) addRaw(raw []byte, offset int) error {
	b, time := &r.block, int64(0)
	switch {
	case len(raw) > 4 && network.ByMagic(network.Magic(raw)) != nil:
		return errors.New("it is a blk file, which `assay scan` reads")
	case len(raw) > MaxRaw:
		return errors.New("it is over 4,000,000 bytes, which no transaction or block is")
	}
	if asTx := b.DecodeTx(raw); asTx != nil {
		if asBlock := b.Decode(raw); errors.Is(asTx, block.ErrTruncated) && errors.Is(asBlock, block.ErrTruncated) {
			return errors.New("it is no whole transaction or block; it may be cut short")
		} else if asBlock != nil {
			return fmt.Errorf("it is neither a transaction (%w) nor a block (%w)", asTx, asBlock)
		}
		time = schema.HeaderTime(raw)
	}
	r.entries = slices.Grow(r.entries, len(b.Txs))
	for _, tx := range b.Txs {
		inputs, outputs := len(r.inputs), len(r.outputs)
		if tx.FirstInput > 0 {
			for _, in := range b.Inputs[tx.FirstInput:][:tx.Inputs] {
				r.inputs = append(r.inputs, Input{Sighash: in.Sighash})
			}
		}
		for _, out := range b.Outputs[tx.FirstOutput:][:tx.Outputs] {
			r.outputs = append(r.outputs, Coin{out.Value, b.Bytes(out.Script)})
		}
		r.entries = append(r.entries, entry{Tx: Tx{ID: tx.ID, Inputs: r.inputs[inputs:], Outputs: r.outputs[outputs:], Time: time}, offset: offset})
	}
	return nil
}
