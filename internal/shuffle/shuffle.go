// Package shuffle moves rows from the tasks of one stage to those of a later
// one. A task sorts its rows into slots and sends them as one file on each
// shard; a later task gathers one bucket of slots from all those files.
//
// A bucket's piece of a file is
//
//	sections, each u8 kind, u16 slot, u32 length, packed pages
//	u64 XXH3 of the sections, XOR that of the file's name, plus the bucket
package shuffle

import (
	"context"
	"encoding/binary"

	"github.com/zeebo/xxh3"

	"github.com/assay-btc/assay/internal/shards"
)

// MaxBuckets bounds the pieces of a file, so that a shuffle between thousands
// of ranges does not become millions of tiny reads.
const MaxBuckets = 256

const sectionHeader = 7

// Channel is the route of some rows through the shards.
type Channel struct {
	Build, Name string
	Slots       int
	// Bucket b lives on shard FirstShard+b, modulo Shards.
	FirstShard, Shards int
}

// Buckets counts the groups of neighbouring slots that are read together.
func (c Channel) Buckets() int { return min(c.Slots, MaxBuckets) }

// SlotsOf gives the slots of a bucket, from first up to but not including end.
func (c Channel) SlotsOf(bucket int) (first, end int) {
	return bucket * c.Slots / c.Buckets(), (bucket + 1) * c.Slots / c.Buckets()
}

// BucketOf is the inverse of SlotsOf.
func (c Channel) BucketOf(slot int) int { return ((slot+1)*c.Buckets() - 1) / c.Slots }

func seal(sections []byte, file string, bucket int) uint64 {
	return xxh3.Hash(sections) ^ xxh3.HashString(file) + uint64(bucket)
}

// Sender writes shuffle files, reusing its memory.
type Sender struct{ buf []byte }

// Send writes the boxes as the named file, and empties them.
func (s *Sender) Send(ctx context.Context, set shards.Set, c Channel, file string, boxes ...Packer) error {
	for _, box := range boxes {
		box.sort()
	}
	for lane := range min(c.Shards, c.Buckets()) {
		s.buf = s.buf[:0]
		ends := []int{0}
		for bucket := lane; bucket < c.Buckets(); bucket += c.Shards {
			start := len(s.buf)
			for slot, end := c.SlotsOf(bucket); slot < end; slot++ {
				for _, box := range boxes {
					s.buf = box.pack(s.buf, slot)
				}
			}
			s.buf = binary.LittleEndian.AppendUint64(s.buf, seal(s.buf[start:], file, bucket))
			ends = append(ends, len(s.buf))
		}
		pieces := make([][]byte, len(ends)-1)
		for i := range pieces {
			pieces[i] = s.buf[ends[i]:ends[i+1]]
		}
		shard := (c.FirstShard + lane) % c.Shards
		if err := set(shard).Spill(ctx, shards.File{Build: c.Build, Channel: c.Name, Name: file}, pieces); err != nil {
			return shards.Blame(shard, err)
		}
	}
	for _, box := range boxes {
		box.empty()
	}
	return nil
}
