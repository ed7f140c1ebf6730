package undo

import (
	"bytes"
	"slices"
	"sort"

	"github.com/btcsuite/btcd/chainhash/v2"
)

// Block is what tells a block's record from the others.
type Block struct {
	Hash, Parent chainhash.Hash
	Offset       int64    // in the blk file
	Shape        []uint32 // the number of inputs of each transaction but the coinbase
}

// Find returns the prevouts of a block, as Decoder.Decode does, or nil if the
// file has no record for it. It fails if damage may hide that record.
//
// The search starts where the record is likely to be, so that blocks asked for
// in chain order cost one checksum each.
func (f *File) Find(b *Block, below int64) ([]Prevout, error) {
	matches, err := f.matches(b)
	if err != nil {
		return nil, err
	}
	if len(matches) == 0 {
		return nil, f.audit(b)
	}
	index, ok, err := f.own(b, matches)
	if err != nil || !ok {
		return nil, err
	}
	f.next = index + 1
	s, err := f.read(index)
	if err != nil {
		return nil, err
	}
	prevouts, err := f.decoder.Decode(s.payload(), b.Shape, below)
	if err != nil {
		return nil, f.damage(index, err)
	}
	return prevouts, nil
}

// matches returns the records with b's counts and parent. Only a block with
// siblings can have more than one.
func (f *File) matches(b *Block) ([]int, error) {
	txs, alone := uint64(len(b.Shape)), len(f.blocks.siblings(b)) == 0
	if !alone {
		if err := f.claim(txs); err != nil {
			return nil, err
		}
	}
	start := f.next
	if start == 0 {
		start = f.blocks.rank(b.Offset)
	}
	var matches []int
	for _, indexes := range [][]int{f.claimed[b.Parent], f.unclaimed[txs]} {
		for i := range outward(sort.SearchInts(indexes, start), len(indexes)) {
			s, err := f.read(indexes[i])
			if err != nil {
				return nil, err
			}
			if !f.fits(s, b) || !s.follows(&b.Parent) {
				continue
			}
			if matches = append(matches, indexes[i]); alone {
				return matches, nil
			}
		}
	}
	return matches, nil
}

func (f *File) fits(s sealed, b *Block) bool {
	_, err := f.decoder.Decode(s.payload(), b.Shape, 0)
	return err == nil
}

// own picks b's record where a sibling may have the same counts. Core connects a
// block's child right after it, so the next record's checksum tells whose a
// record is. If that leaves records that differ, b's prevouts are unknown.
func (f *File) own(b *Block, matches []int) (index int, ok bool, err error) {
	siblings := f.blocks.siblings(b)
	if len(siblings) == 0 {
		return matches[0], true, nil
	}
	var left []int
	for _, index := range matches {
		if index+1 < len(f.records) {
			next, err := f.read(index + 1)
			if err != nil {
				return 0, false, err
			}
			if next.follows(&b.Hash) {
				return index, true, nil
			}
			if slices.ContainsFunc(siblings, func(sibling chainhash.Hash) bool { return next.follows(&sibling) }) {
				continue
			}
		}
		left = append(left, index)
	}
	if err := f.audit(b); err != nil || len(left) == 0 {
		return 0, false, err
	}
	same, err := f.same(left)
	return left[0], same, err
}

func (f *File) same(indexes []int) (bool, error) {
	var first []byte
	for _, index := range indexes {
		s, err := f.read(index)
		if err != nil {
			return false, err
		}
		if first == nil {
			first = bytes.Clone(s.payload())
		} else if !bytes.Equal(first, s.payload()) {
			return false, nil
		}
	}
	return true, nil
}
