package undo

import (
	"errors"
	"fmt"

	"github.com/assay-btc/assay/services/parser/source/blkfile"
)

// audit tells a record that Core has not written from one that is damaged. It
// passes only if the file is well-formed and each record with b's counts is
// another block's. What it learns is kept, so no record is searched for twice.
func (f *File) audit(b *Block) error {
	for _, fault := range f.faults {
		if !f.tornRecordOfOther(fault, b) {
			return fmt.Errorf("its undo record may be lost: offset %d holds %s", fault.Offset, fault.Cause)
		}
	}
	if err := f.parseAll(); err != nil {
		return err
	}
	txs := uint64(len(b.Shape))
	var rest []int
	for _, index := range f.unclaimed[txs] {
		s, err := f.read(index)
		if err != nil {
			return err
		}
		if !f.fits(s, b) {
			rest = append(rest, index)
		} else if err := f.claim(index, s); err != nil {
			return err
		}
	}
	f.unclaimed[txs] = rest
	return nil
}

func (f *File) tornRecordOfOther(fault blkfile.Fault, b *Block) bool {
	if fault.Cause != blkfile.CauseTorn || !fault.Tail {
		return false
	}
	// A damaged length also runs past the end, but then the records after it are found, and it is no tail.
	prefix, err := f.rev.Peek(fault.Offset+blkfile.FrameSize, longestCompactSize)
	c := cursor{data: prefix}
	return err == nil && c.compactSize() != uint64(len(b.Shape)) && !c.failed
}

func (f *File) parseAll() error {
	for index := 0; !f.parsed && index < len(f.records); index++ {
		s, err := f.read(index)
		if err != nil {
			return err
		}
		if _, err := f.decoder.Decode(s.payload(), nil, 0); err != nil {
			return f.damage(index, err)
		}
	}
	f.parsed = true
	return nil
}

// claim finds the block whose parent a record's checksum names.
func (f *File) claim(index int, s sealed) error {
	if err := f.blocks.load(); err != nil {
		return err
	}
	for i := range outward(index, len(f.blocks.records)) {
		if parent := &f.blocks.records[i].Parent; s.follows(parent) {
			f.claimed[*parent] = append(f.claimed[*parent], index)
			return nil
		}
	}
	return f.damage(index, errors.New("its checksum is no block's"))
}
