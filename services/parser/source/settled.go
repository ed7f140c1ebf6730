package source

import (
	"context"
	"errors"
	"slices"

	"github.com/btcsuite/btcd/chainhash/v2"

	"github.com/assay-btc/assay/services/parser/source/blkfile"
	"github.com/assay-btc/assay/services/parser/source/header"
)

// errReadAll says that the files which are not settled do not decide the chain.
var errReadAll = errors.New("every file must be read")

// settle lists the files that cannot change the chain above a tip: their blocks
// have less work and no greater height, or lie far below on an island. The last
// file is still growing. Files that were skipped have no blocks here, and stay settled.
func (f *forest) settle(tip link) []FileMark {
	open := make([]bool, len(f.files))
	open[len(open)-1] = true
	top := &f.nodes[tip.block]
	for i := range int32(len(f.blocks)) {
		n, file := &f.nodes[i], f.blocks[i].file
		if n.depth == 0 || file == inStore {
			continue
		}
		r := f.runs[n.tree]
		if n.tree == top.tree {
			open[file] = open[file] || f.height(i) > tip.height || n.work.compare(top.work) >= 0
		} else {
			open[file] = open[file] || r.low == none || r.high() >= max(f.runs[top.tree].low-1, tip.height-downloadWindow)
		}
	}
	var marks []FileMark
	for i, mark := range f.files {
		if !open[i] {
			marks = append(marks, mark)
		}
	}
	return marks
}

// unchanged returns the names of the settled files if a survey can skip them all, or nil.
func (s *survey) unchanged(f *folder) map[string]bool {
	if s.stored == nil || len(s.stored.Settled) == 0 || s.from() < s.stored.From || s.stored.Blocks != s.stored.Tip-s.stored.From+1 {
		return nil
	}
	present := make(map[FileMark]bool, len(f.files))
	for _, mark := range f.files {
		present[mark] = true
	}
	skip := make(map[string]bool, len(s.stored.Settled))
	for _, mark := range s.stored.Settled {
		if !present[mark] {
			return nil
		}
		skip[mark.Name] = true
	}
	return skip
}

// graft lets stored headers stand in for the skipped files, as far down as
// the blocks that were read attach. The result is one tree with heights, or errReadAll.
func (s *survey) graft(ctx context.Context, read *forest) (*forest, error) {
	parents := make([]chainhash.Hash, len(read.runs))
	for i, r := range read.runs {
		parents[i] = read.blocks[r.root()].Parent
	}
	heights, err := s.stored.heights(ctx, parents)
	if err != nil {
		return nil, err
	}
	low, loose := s.stored.Tip, 0
	for _, height := range heights {
		if height == none {
			loose++
		} else {
			low = min(low, height)
		}
	}
	if loose > 0 { // one tree may reach below the window and hold its first block
		first, err := s.stored.Headers(ctx, s.stored.From, s.stored.From)
		if err != nil {
			return nil, err
		}
		if loose > 1 || !read.holds(first) {
			return nil, errReadAll
		}
		low = s.stored.From
	}
	stored, err := s.stored.Headers(ctx, low, s.stored.Tip)
	if err != nil {
		return nil, err
	}
	if !read.holds(stored) {
		return nil, errReadAll // the tip's file is never settled, so it has been rewritten
	}
	inv := *read.inventory
	inv.blocks = slices.Clip(inv.blocks)
	for i := range stored {
		if _, ok := read.index[stored[i].Hash]; !ok {
			inv.blocks = append(inv.blocks, entry{blkfile.Record{Header: header.Parse(stored[i].Header[:])}, inStore})
		}
	}
	f := grow(&inv)
	if len(f.runs) != 1 || f.runs[0].tied { // a tie is decided by the order of all files
		return nil, errReadAll
	}
	f.runs[0].low = low - int64(f.nodes[f.index[stored[0].Hash]].depth) + 1
	return f, nil
}

// holds reports whether the last of some stored blocks is in the forest.
func (f *forest) holds(stored []StoredHeader) bool {
	if len(stored) == 0 {
		return false
	}
	_, ok := f.index[stored[len(stored)-1].Hash]
	return ok
}
