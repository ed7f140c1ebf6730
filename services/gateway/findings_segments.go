package gateway

import (
	"sort"

	"github.com/assay-btc/assay/internal/memo"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/services/detector/mixer"
	"github.com/assay-btc/assay/services/detector/shape"
	"github.com/assay-btc/assay/services/detector/shape/stored"
)

// A page ends early after this many segments, so that a rare shape does not
// hold one call for the whole chain, or after this many txids.
const (
	maxPageSegments = 16
	maxPageTxids    = 100_000
	// segmentReads is what a segment costs, however small.
	segmentReads = 20
)

// findingCaches holds the segment at which a listing stands, so that its next
// page does not work that out again.
type findingCaches struct {
	mixers   memo.Cache[struct{}, []schema.Chain]
	services memo.Cache[struct{}, *mixer.Services]
	chains   memo.Cache[segmentKey, []*stored.PeelChain]
	matches  [shape.Other]memo.Cache[segmentKey, []stored.Match]
}

type segmentKey struct {
	segment, rounds int
	settings        shape.Settings
}

// pageThrough takes a page from what each segment holds. span gives an item's
// position, and its number of txids.
func pageThrough[T any](f *finder, from schema.Pos, limit int, of func(segment int) ([]T, error), span func(*T) (schema.Pos, int)) (page []T, next schema.Pos, err error) {
	first := sort.Search(len(f.Segments), func(i int) bool { return f.Segments[i].To >= from.Height() })
	for s, txids := first, 0; s < len(f.Segments); s++ {
		segment := &f.Segments[s]
		if s == first+maxPageSegments || len(page) == limit || s > first && (f.req.GetBrief() && f.tired() || segment.From > f.lastHeight()) {
			return page, schema.BlockStart(segment.From), nil
		}
		items, err := of(s)
		if err != nil {
			return nil, 0, err
		}
		for i := sort.Search(len(items), func(i int) bool { at, _ := span(&items[i]); return at >= from }); i < len(items); i++ {
			at, size := span(&items[i])
			if len(page) == limit || txids >= maxPageTxids {
				return page, at, nil
			}
			page, txids = append(page, items[i]), txids+size
		}
		// It counts on the way out, as the rest of a segment that was read is at hand.
		f.reads += segmentReads + int(segment.Bytes/bytesPerRead)
	}
	return page, schema.End, nil
}
