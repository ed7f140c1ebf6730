package build

import (
	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/shuffle"
)

const (
	// fanIn layers of one size become one, so a block is indexed again about
	// once for each fourfold growth of the blocks above it.
	fanIn = 4
	// Each layer costs every look-up a little. A follower has minutes to spare
	// between blocks, so past eagerLayers it joins all that takes only seconds.
	eagerLayers = 3
	eagerRatio  = 24
	eagerTxs    = 4_000_000
	// Neighbouring segments are joined while they stay within joinedBytes of
	// blocks and MaxRangeBlocks heights.
	joinedBytes = 8 << 20
	// partitionBytes of blocks make one partition, up to the limit of buckets.
	partitionBytes = 64 << 20

	// MaxRangeBlocks keeps a Parse task within one message.
	MaxRangeBlocks = 4096
)

// Partition sets the number of partitions from the size of the ranges. It does
// not depend on the number of shards.
func (b *Build) Partition() {
	// A small scan still gets a few, to use more than one core.
	b.Partitions = int(min(max(b.Bytes()/partitionBytes, min(b.Bytes()>>22, 8), 1), shuffle.MaxBuckets))
	b.FirstShard = int(b.From() % int64(b.Base.Shards)) // so that small layers spread over the shards
}

// Compaction plans the build that makes one layer of the newest ones, or
// returns nil if none is due. It takes the most layers of which the oldest is
// at most a fanIn-th of the whole or, if eager, an eagerRatio times the rest.
func Compaction(m *graph.Manifest, name string, eager bool) *Build {
	var sum schema.Counts
	var b *Build
	for n := len(m.Layers) - 1; n >= 0; n-- {
		sum.Add(m.Layers[n].Counts, 1)
		count, oldest := len(m.Layers)-n, m.Layers[n].Counts.Txs
		if count >= fanIn && oldest*fanIn <= sum.Txs ||
			eager && len(m.Layers) > eagerLayers && sum.Txs <= eagerTxs && oldest <= eagerRatio*(sum.Txs-oldest) {
			base, replaced := *m, sum
			base.Segments, base.Layers = nil, m.Layers[:n]
			b = &Build{ID: NewID(), Kind: Compact, Over: name, Base: &base, Replaced: &replaced}
		}
	}
	if b == nil {
		return nil
	}
	for _, s := range m.Segments {
		if s.From <= b.Base.Height() {
			b.Base.Segments = append(b.Base.Segments, s)
		} else if n := len(b.Ranges); n == 0 || !b.Ranges[n-1].absorb(s) {
			b.Ranges = append(b.Ranges, Range{Segment: s})
		}
	}
	b.Partition()
	return b
}

func (r *Range) absorb(s graph.Segment) bool {
	if r.Bytes+s.Bytes > joinedBytes || s.To-r.From >= MaxRangeBlocks {
		return false
	}
	if r.Parts == nil {
		r.Parts, r.Attempts = []graph.Segment{r.Segment}, [schema.Writers]string{}
	}
	r.Parts = append(r.Parts, s)
	r.To, r.Horizon, r.Bytes = s.To, max(r.Horizon, s.Horizon), r.Bytes+s.Bytes
	return true
}
