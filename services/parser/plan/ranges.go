package plan

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"

	"github.com/assay-btc/assay/internal/build"
	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/services/parser/source"
)

const (
	// A scan aims at wantRanges ranges of minBytes to maxBytes, and takes larger
	// ones rather than go past manyRanges. A larger range resolves more of its
	// own spends, and a smaller one fits the processor's caches.
	wantRanges = 32
	minBytes   = 1 << 20
	maxBytes   = 40 << 20
	manyRanges = 5000

	// maxRangeSpan bounds the heights in a range of scattered blocks.
	maxRangeSpan = 1 << 16
	maxRanges    = 20_000
	maxHeight    = 50_000_000
)

// cut gives the build its ranges and partitions.
func cut(b *build.Build, blocks []source.Location, rangeBytes int64) error {
	top := blocks[len(blocks)-1]
	if top.Height > maxHeight {
		return fmt.Errorf("%s: height %d is above the limit of %d: %w", top.File, top.Height, maxHeight, source.ErrBadInput)
	}
	if rangeBytes == 0 {
		var total int64
		for _, at := range blocks {
			total += int64(at.Size)
		}
		rangeBytes = max(min(total/wantRanges, maxBytes), minBytes, total/manyRanges)
	}
	count := 0
	for _, at := range blocks {
		if n := len(b.Ranges); n == 0 || b.Ranges[n-1].Bytes >= rangeBytes || count == build.MaxRangeBlocks || at.Height-b.Ranges[n-1].From >= maxRangeSpan {
			shard := (len(b.Base.Segments) + n) % b.Base.Shards
			b.Ranges, count = append(b.Ranges, build.Range{Segment: graph.Segment{From: at.Height, Horizon: top.Height, Shard: shard}}), 0
		}
		r := &b.Ranges[len(b.Ranges)-1]
		r.To, r.Bytes, count = at.Height, r.Bytes+int64(at.Size), count+1
	}
	if len(b.Ranges) > maxRanges {
		return fmt.Errorf("that makes %d ranges, and the limit is %d; raise --range-size: %w", len(b.Ranges), maxRanges, source.ErrBadInput)
	}
	b.Chain = fingerprint(blocks)
	b.Partition()
	return nil
}

// fingerprint names some blocks and their heights, wherever they are stored.
func fingerprint(blocks []source.Location) string {
	sum := sha256.New()
	for i := range blocks {
		sum.Write(binary.LittleEndian.AppendUint64(blocks[i].Hash[:], uint64(blocks[i].Height)))
	}
	return hex.EncodeToString(sum.Sum(nil))
}
