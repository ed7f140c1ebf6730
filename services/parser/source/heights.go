package source

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/btcsuite/btcd/chaincfg/v2"
	"github.com/btcsuite/btcd/chainhash/v2"

	"github.com/assay-btc/assay/internal/block"
	"github.com/assay-btc/assay/services/parser/source/bare"
)

const (
	// coinbasePrefix is how much of a block holds the height in its coinbase.
	coinbasePrefix = 160
	// maxHeight is centuries away. A greater number is no height.
	maxHeight = 1<<24 - 1
	// mainnetBIP34Time is shortly before block 227,931. Older coinbases may start with any number.
	mainnetBIP34Time = 1364000000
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
		if r.low == none {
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

// placeByClaims takes a run's heights from what its files and coinbases say. A
// name cannot overrule a coinbase that consensus has checked, so there the two must agree.
func (s *survey) placeByClaims(f *forest, r *run) error {
	claimed, err := s.coinbaseHeight(f, r.tip())
	if err != nil {
		return err
	}
	if low := claimed - int64(len(r.blocks)) + 1; low > 1 {
		r.low = low
	}
	for above, i := range r.blocks {
		if f.framed {
			break
		}
		named, ok := bare.NamedHeight(f.files[f.blocks[i].file].Name)
		if !ok {
			continue
		}
		if r.low == none {
			r.low = named - int64(above)
			return f.checkClaim(r, "the name of "+f.path(int(f.blocks[i].file)))
		}
		if named != f.height(i) {
			return bad("%s is named for height %d, but the coinbase puts it at %d: rename the file", f.path(int(f.blocks[i].file)), named, f.height(i))
		}
		break
	}
	return nil
}

// checkClaim refuses heights that a run with an unknown parent and no height in its coinbase cannot have.
func (f *forest) checkClaim(r *run, by string) error {
	bip34 := int64(f.params.BIP0034Height)
	switch {
	case r.low <= 1:
		return bad("%s puts block %s at height %d, but it does not follow %s's genesis block", by, f.describe(r.root()), r.low, f.params.Name)
	case r.high() > maxHeight || bip34 > 1 && r.high() >= bip34:
		return bad("%s puts block %s at height %d, but its coinbase does not say so", by, f.describe(r.tip()), r.high())
	}
	return nil
}

// coinbaseHeight returns the height in a block's coinbase where BIP 34 vouches for it, or none.
func (s *survey) coinbaseHeight(f *forest, i int32) (int64, error) {
	prefix, err := s.reader.read(f.location(i, none), coinbasePrefix)
	if err != nil {
		return none, classify(fmt.Errorf("block %s: %w", f.describe(i), err))
	}
	height, ok := block.CoinbaseHeight(prefix)
	bip34 := int64(f.params.BIP0034Height)
	switch {
	case !ok || height < bip34 || height > maxHeight:
	case bip34 > 1 && int32(binary.LittleEndian.Uint32(prefix)) < 2:
	case f.params == &chaincfg.MainNetParams && f.blocks[i].Time < mainnetBIP34Time:
	default:
		return height, nil
	}
	return none, nil
}

// describe names a block and its place.
func (inv *inventory) describe(i int32) string {
	e := &inv.blocks[i]
	if !inv.framed {
		return fmt.Sprintf("%s (%s)", e.Hash, inv.path(int(e.file)))
	}
	return fmt.Sprintf("%s (%s, offset %d)", e.Hash, inv.path(int(e.file)), e.Offset)
}
