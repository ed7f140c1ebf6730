package undo

import (
	"errors"
	"fmt"

	"github.com/assay-btc/assay/services/parser/source/blkfile"
)

// maxUnowned bounds the records that are tried against every block in vain.
const maxUnowned = 16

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
	if err := f.claim(txs); err != nil {
		return err
	}
	for _, index := range f.unowned[txs] {
		s, err := f.read(index)
		if err != nil {
			return err
		}
		if f.fits(s, b) {
			return f.damage(index, errors.New("its checksum is no block's"))
		}
	}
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

// claim finds, for each record with this many transactions, the parent that its checksum names.
func (f *File) claim(txs uint64) error {
	drift := 0 // between a record's rank and its block's, which changes slowly
	for _, index := range f.unclaimed[txs] {
		s, err := f.read(index)
		if err != nil {
			return err
		}
		owned := false
		for i := range outward(index+drift, len(f.blocks.records)) {
			if parent := &f.blocks.records[i].Parent; s.follows(parent) {
				f.claimed[*parent] = append(f.claimed[*parent], index)
				owned, drift = true, i-index
				break
			}
		}
		if owned {
			continue
		}
		if f.unowned[txs] = append(f.unowned[txs], index); len(f.unowned[txs]) > maxUnowned {
			return f.damage(index, fmt.Errorf("its checksum, like those of %d before it, is no block's", maxUnowned))
		}
	}
	delete(f.unclaimed, txs)
	return nil
}
