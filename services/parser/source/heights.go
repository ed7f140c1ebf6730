package source

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/btcsuite/btcd/chainhash/v2"
)

// place gives heights to the runs that it can: from a known block, a file's
// name, the coinbase, or --from, in that order.
func (s *survey) place(ctx context.Context, f *forest) error {
	if err := s.placeByKnownBlocks(ctx, f); err != nil {
		return err
	}
	for _, r := range f.runs {
		if err := ctx.Err(); err != nil {
			return err
		}
		if r.attached = r.low != none; !r.attached {
			if err := s.placeByClaims(f, r); err != nil {
				return err
			}
		}
	}
	if slices.ContainsFunc(f.runs, func(r *run) bool { return r.low != none }) {
		return nil
	}
	first := slices.MinFunc(f.runs, func(a, b *run) int { return cmp.Compare(f.blocks[a.root()].Time, f.blocks[b.root()].Time) })
	if s.req.From == none {
		return bad("the height of the first block, %s, is unknown: its parent is absent and its coinbase does not say; give it with --from", f.describe(first.root()))
	}
	first.low = s.req.From
	s.plan.warn("the source does not give heights: its first block, %s, is taken to be at --from %d", f.describe(first.root()), first.low)
	return f.checkClaim(first, "--from")
}

func (s *survey) placeByKnownBlocks(ctx context.Context, f *forest) error {
	var hashes []chainhash.Hash
	var lows []func(height int64)
	for _, r := range f.runs {
		switch parent := f.blocks[r.root()].Parent; {
		case parent == chainhash.Hash{}:
			r.low = 0
		case parent == *f.params.GenesisHash:
			r.low = 1
		case s.stored != nil:
			hashes = append(hashes, parent, f.blocks[r.root()].Hash, f.blocks[r.tip()].Hash)
			for _, above := range []int64{-1, 0, int64(len(r.blocks)) - 1} {
				lows = append(lows, func(height int64) { r.low = max(height-above, none) })
			}
		}
	}
	if s.stored == nil {
		return nil
	}
	heights, err := s.stored.heights(ctx, hashes)
	for i, height := range heights {
		if height != none {
			lows[i](height)
		}
	}
	if err != nil || !slices.ContainsFunc(f.runs, func(r *run) bool { return r.low == none }) {
		return err
	}
	// A run may also reach past the stored window at both ends.
	first, err := s.stored.Headers(ctx, s.stored.From, s.stored.From)
	for _, h := range first {
		if i, ok := f.index[h.Hash]; ok && f.height(i) == none {
			f.runs[f.nodes[i].tree].low = max(h.Height-int64(f.nodes[i].depth)+1, none)
		}
	}
	return err
}

func (s *Stored) heights(ctx context.Context, hashes []chainhash.Hash) ([]int64, error) {
	if len(hashes) == 0 {
		return nil, nil
	}
	heights, err := s.Heights(ctx, hashes)
	if err == nil && len(heights) != len(hashes) {
		return nil, fmt.Errorf("the store gave %d heights for %d blocks", len(heights), len(hashes))
	}
	return heights, err
}

// describe names a block and its place.
func (inv *inventory) describe(i int32) string {
	e := &inv.blocks[i]
	if !inv.framed {
		return fmt.Sprintf("%s (%s)", e.Hash, inv.path(int(e.file)))
	}
	return fmt.Sprintf("%s (%s, offset %d)", e.Hash, inv.path(int(e.file)), e.Offset)
}
