package blkfile

import (
	"bytes"
	"encoding/binary"

	"github.com/assay-btc/assay/internal/network"
)

// FrameSize is the length of the magic and length that precede a record's body.
const FrameSize = 8

// Causes of faults that need no look at a body.
const (
	causeJunk  = "bytes that are not a record"
	causeZeros = "zeros between records"
	// CauseTorn is the cause for a record that the file does not hold whole.
	CauseTorn = "a record that runs past the end of the file"
)

// Fault is a stretch of a file that holds no valid record.
type Fault struct {
	Offset, Size int64
	Cause        string // what is wrong at Offset
	Tail         bool   // no record follows
}

// Visit judges the record whose body starts at offset and claims size bytes.
// It returns where the record ends, or why it is not one.
type Visit func(offset int64, size uint32) (end int64, cause string, err error)

// Walk visits the records of a file in order. Where there is none, it goes on
// at the next magic, and reports the stretch. Zeros at the end are no fault.
func (f *File) Walk(magic network.Magic, visit Visit) ([]Fault, error) {
	var faults []Fault
	for offset := int64(0); offset < f.Size; {
		next, cause, err := f.step(magic, offset, visit)
		if err != nil {
			return nil, err
		}
		last := len(faults) - 1
		switch {
		case cause == "" || cause == causeZeros && next == f.Size:
		case last >= 0 && faults[last].Offset+faults[last].Size == offset:
			faults[last].Size, faults[last].Tail = next-faults[last].Offset, next == f.Size
		default:
			faults = append(faults, Fault{Offset: offset, Size: next - offset, Cause: cause, Tail: next == f.Size})
		}
		offset = next
	}
	return faults, nil
}

// step passes one record, or else the bytes up to the next magic.
func (f *File) step(magic network.Magic, offset int64, visit Visit) (next int64, cause string, err error) {
	frame, err := f.Peek(offset, FrameSize)
	if err != nil {
		return 0, "", err
	}
	if !bytes.HasPrefix(frame, magic[:]) {
		next, blank, err := f.seek(magic, offset)
		if blank {
			return next, causeZeros, err
		}
		return next, causeJunk, err
	}
	cause = CauseTorn
	if len(frame) == FrameSize {
		next, cause, err = visit(offset+FrameSize, binary.LittleEndian.Uint32(frame[len(magic):]))
	}
	if err == nil && cause != "" {
		next, _, err = f.seek(magic, offset+1)
	}
	return next, cause, err
}

// seek returns the offset of the next magic, or the file's size, and whether
// it passed only zeros.
func (f *File) seek(magic network.Magic, offset int64) (next int64, blank bool, err error) {
	blank = true
	for n := smallRecord / 16; offset < f.Size; n = min(2*n, wideWindow) {
		data, err := f.Peek(offset, n)
		if err != nil {
			return 0, false, err
		}
		if at := bytes.Index(data, magic[:]); at >= 0 {
			return min(offset+int64(at), f.Size), blank && f.blank(data[:at], offset), nil
		}
		if len(data) < n {
			return f.Size, blank && f.blank(data, offset), nil
		}
		passed := n - len(magic) + 1 // a magic may straddle two reads
		blank = blank && f.blank(data[:passed], offset)
		offset += int64(passed)
	}
	return f.Size, blank, nil
}

var zeros [wideWindow]byte

// blank reports whether data is zeros, either on disk or under the XOR.
func (f *File) blank(data []byte, offset int64) bool {
	if bytes.Equal(data, zeros[:len(data)]) {
		return true
	}
	f.key.Apply(data, offset)
	defer f.key.Apply(data, offset)
	return bytes.Equal(data, zeros[:len(data)])
}
