package source

import (
	"cmp"
	"context"
	"slices"

	"github.com/assay-btc/assay/internal/words"
)

// link is a block of the source's chain.
type link struct {
	height int64
	block  int32
}

// overlap is the stored headers from just below the source's chain up to the stored tip.
type overlap []StoredHeader

// from returns the headers at and above a height.
func (o overlap) from(height int64) overlap {
	i, _ := slices.BinarySearchFunc(o, height, func(h StoredHeader, height int64) int { return cmp.Compare(h.Height, height) })
	return o[i:]
}

func (o overlap) at(height int64) *StoredHeader {
	if len(o) > 0 { // without gaps there is no need to search
		if i := height - o[0].Height; i >= 0 && i < int64(len(o)) && o[i].Height == height {
			return &o[i]
		}
	}
	if rest := o.from(height); len(rest) > 0 && rest[0].Height == height {
		return &rest[0]
	}
	return nil
}

// covered counts the headers at whose heights the chain has a block.
func (o overlap) covered(chain []link) (n int64) {
	for _, l := range chain {
		if o.at(l.height) != nil {
			n++
		}
	}
	return n
}

// reconcile sets the plan's Keep and Rebuild, and returns the part of a chain that is to be added.
func (s *survey) reconcile(ctx context.Context, f *forest, chain []link) ([]link, error) {
	var stored overlap
	if low := max(chain[0].height-1, s.stored.From); low <= s.stored.Tip {
		var err error
		if stored, err = s.stored.Headers(ctx, low, s.stored.Tip); err != nil {
			return nil, err
		}
	}
	fork, err := s.firstDifference(f, chain, stored)
	if err != nil {
		return nil, err
	}
	if s.plan.Keep, err = s.highestBelow(ctx, fork, stored); err != nil {
		return nil, err
	}
	first := slices.IndexFunc(chain, func(l link) bool { return l.height >= fork || stored.at(l.height) == nil })
	if first < 0 {
		if high := chain[len(chain)-1].height; high < s.stored.Tip {
			s.plan.warn("nothing to add: the source ends at height %d, below the stored tip, %d", high, s.stored.Tip)
		}
		return nil, nil
	}
	// Past a gap in the store, nothing shows that a block descends from the fork and must go.
	dropped := stored.from(fork)
	if s.plan.Keep == none || chain[first].height < s.plan.Keep || len(dropped) > 0 && int64(len(dropped)) <= s.stored.Tip-fork {
		return s.rebuild(chain, chain[first].height, stored)
	}
	if f.framed && chain[first].height > s.plan.Keep+1 {
		return nil, bad("%s starts at height %d, past the stored tip, %d: the blocks between are pruned or absent. Scan a source that has them, or start again from this one with --rescan",
			f.folder, chain[first].height, s.stored.Tip)
	}
	if len(dropped) > 0 {
		s.plan.warn("the chain has forked after height %d: rolling back %s", s.plan.Keep, words.Counted(len(dropped), "stored block"))
	}
	return chain[first:], nil
}

// firstDifference returns the lowest height at which the chain has another
// block than the store, or the height above the stored tip.
func (s *survey) firstDifference(f *forest, chain []link, stored overlap) (int64, error) {
	for _, l := range chain {
		if l.height > s.stored.Tip+1 {
			break
		}
		e := &f.blocks[l.block]
		if below := stored.at(l.height - 1); below != nil && below.Hash != e.Parent {
			return 0, bad("block %s at height %d does not follow the stored block %s, and the source lacks the blocks back to the fork. Scan a source that has them, or start again from this one with --rescan",
				f.describe(l.block), l.height, below.Hash)
		}
		if same := stored.at(l.height); same != nil && same.Hash != e.Hash {
			return l.height, nil
		}
	}
	return s.stored.Tip + 1, nil
}

// highestBelow returns the highest stored height under a fork, or none.
func (s *survey) highestBelow(ctx context.Context, fork int64, stored overlap) (int64, error) {
	if fork > s.stored.Tip {
		return s.stored.Tip, nil
	}
	stored = stored[:len(stored)-len(stored.from(fork))]
	if len(stored) == 0 && fork > s.stored.From {
		var err error
		if stored, err = s.stored.Headers(ctx, s.stored.From, fork-1); err != nil {
			return none, err
		}
	}
	if len(stored) == 0 {
		return none, nil
	}
	return stored[len(stored)-1].Height, nil
}

func (s *survey) rebuild(chain []link, changed int64, stored overlap) ([]link, error) {
	if lost := s.stored.Blocks - stored.covered(chain); lost > 0 {
		return nil, bad("the block at height %d cannot be added on top of the stored heights %s, and building the graph again from this source would lose %s that it lacks. Scan a source with all of them, or accept the loss with --rescan",
			changed, span(s.stored.From, s.stored.Tip), words.Counted(int(lost), "stored block"))
	}
	s.plan.Keep, s.plan.Rebuild = none, true
	s.plan.warn("the block at height %d cannot be added on top of the stored heights %s: building the graph again", changed, span(s.stored.From, s.stored.Tip))
	return chain, nil
}
