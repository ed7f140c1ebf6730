package block

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/btcsuite/btcd/chainhash/v2"
)

// A transaction is laid out as
//
//	version(4) [00 01] count input... count output... [witness per input] lock time(4)
//	input:  txid(32) index(4) length script sequence(4)
//	output: value(8) length script
//
// and its id is the hash of all but the bracketed parts.
const (
	outpointSize  = chainhash.HashSize + 4
	minInputSize  = outpointSize + 1 + 4
	minOutputSize = 8 + 1
	minTxSize     = 4 + 1 + 1 + 4 // so that a missing input or output is named as such

	maxMoney = 21_000_000 * 100_000_000
)

// decodeTx reads the transaction at Raw[start:], and leaves its id to setIDs.
func (b *Block) decodeTx(tx *Tx, start int) error {
	raw := b.Raw
	body, segwit, err := skipVersion(raw, start)
	if err != nil {
		return err
	}
	at, err := b.decodeInputs(tx, body)
	if err != nil {
		return err
	}
	bodyEnd, err := b.decodeOutputs(tx, at)
	if err != nil {
		return err
	}
	at = bodyEnd
	if segwit {
		if at, err = b.decodeWitnesses(tx, at); err != nil {
			return err
		}
	}
	end := at + 4
	if end > len(raw) {
		return ErrTruncated
	}
	b.hashing.Add(raw[start:start+4], raw[body:bodyEnd], raw[at:end])
	tx.Version = binary.LittleEndian.Uint32(raw[start:])
	tx.LockTime = binary.LittleEndian.Uint32(raw[at:])
	tx.Size = uint32(end - start)
	tx.Weight = tx.Size + (witnessScale-1)*uint32(4+bodyEnd-body+4)
	return nil
}

// skipVersion returns the offset of the input count.
func skipVersion(raw []byte, start int) (body int, segwit bool, err error) {
	if len(raw)-start < minTxSize {
		return 0, false, ErrTruncated
	}
	switch marker, flag := raw[start+4], raw[start+5]; {
	case marker != 0 || flag == 0:
		return start + 4, false, nil
	case flag == 1:
		return start + 6, true, nil
	default:
		return 0, false, fmt.Errorf("%w: no inputs, or the unknown witness flag %d", ErrEncoding, flag)
	}
}

func (b *Block) decodeInputs(tx *Tx, at int) (int, error) {
	raw, first := b.Raw, len(b.Inputs)
	n, at, err := readCount(raw, at, minInputSize)
	if err != nil {
		return 0, fmt.Errorf("input count: %w", err)
	}
	if n == 0 {
		return 0, fmt.Errorf("%w: no inputs", ErrEmpty)
	}
	coinbase := first == 0
	if coinbase && n != 1 {
		return 0, ErrCoinbase
	}
	tx.FirstInput, tx.Inputs = uint32(first), uint32(n)
	b.Inputs = slices.Grow(b.Inputs, n)[:first+n]
	inputs := b.Inputs[first:]
	for i := range inputs {
		size, script, err := readCount(raw, at+outpointSize, 1)
		end := script + size
		if err == nil && end+4 > len(raw) {
			err = ErrTruncated
		}
		if err != nil {
			return 0, fmt.Errorf("input %d: %w", i, err)
		}
		if isNullOutpoint(raw[at:]) != coinbase {
			return 0, ErrCoinbase
		}
		in := &inputs[i]
		in.PrevID = uint32(at)
		in.PrevIndex = binary.LittleEndian.Uint32(raw[at+chainhash.HashSize:])
		in.Sequence = binary.LittleEndian.Uint32(raw[end:])
		in.Script = Span{uint32(script), uint32(end)}
		in.Sighash = 0
		if size > 0 && !coinbase {
			in.Sighash = scriptSighash(raw[script:end])
		}
		at = end + 4
	}
	return at, nil
}

func isNullOutpoint(outpoint []byte) bool {
	return binary.LittleEndian.Uint32(outpoint[chainhash.HashSize:]) == math.MaxUint32 &&
		chainhash.Hash(outpoint) == chainhash.Hash{}
}

func (b *Block) decodeOutputs(tx *Tx, at int) (int, error) {
	raw, first := b.Raw, len(b.Outputs)
	n, at, err := readCount(raw, at, minOutputSize)
	if err != nil {
		return 0, fmt.Errorf("output count: %w", err)
	}
	if n == 0 {
		return 0, fmt.Errorf("%w: no outputs", ErrEmpty)
	}
	tx.FirstOutput, tx.Outputs = uint32(first), uint32(n)
	b.Outputs = slices.Grow(b.Outputs, n)[:first+n]
	outputs := b.Outputs[first:]
	var total uint64
	for i := range outputs {
		size, script, err := readCount(raw, at+8, 1)
		if err != nil {
			return 0, fmt.Errorf("output %d: %w", i, err)
		}
		value := binary.LittleEndian.Uint64(raw[at:])
		if value > maxMoney-total {
			return 0, fmt.Errorf("output %d of %d sat, after %d sat: %w", i, int64(value), total, ErrValue)
		}
		total += value
		at = script + size
		outputs[i] = Output{int64(value), Span{uint32(script), uint32(at)}}
	}
	return at, nil
}
