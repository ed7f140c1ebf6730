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
	"fmt"

	"github.com/zeebo/xxh3"

	"github.com/assay-btc/assay/internal/shards"
	"github.com/assay-btc/assay/internal/table"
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

// Kind tags rows of one type within a channel.
type Kind[T any] uint8

// Box holds outgoing rows of one kind, by slot.
type Box[T any] struct {
	kind  Kind[T]
	Slots []table.Table[T]
}

// Open empties a box for this kind and channel, and keeps its memory.
func (k Kind[T]) Open(b *Box[T], c Channel) {
	if b.kind = k; len(b.Slots) != c.Slots {
		b.Slots = make([]table.Table[T], c.Slots)
	}
	b.empty()
}

// Whole wraps one table as the box of a channel with one slot.
func (k Kind[T]) Whole(t table.Table[T]) *Box[T] { return &Box[T]{k, []table.Table[T]{t}} }

// Add appends a row that has no blob.
func (b *Box[T]) Add(slot int, row T) {
	t := &b.Slots[slot]
	t.Rows = append(table.Grow(t.Rows, 1), row)
}

// Len counts the rows in all slots.
func (b *Box[T]) Len() (n int) {
	for i := range b.Slots {
		n += len(b.Slots[i].Rows)
	}
	return n
}

// Packer is a Box of any type.
type Packer interface {
	pack(dst []byte, slot int) []byte
	empty()
}

func (b *Box[T]) empty() {
	for i := range b.Slots {
		b.Slots[i].Truncate(0)
	}
}

func (b *Box[T]) pack(dst []byte, slot int) []byte {
	if len(b.Slots[slot].Rows) == 0 {
		return dst
	}
	start := len(dst)
	dst = table.Pack(append(dst, byte(b.kind), byte(slot), byte(slot>>8), 0, 0, 0, 0), b.Slots[slot].Raw())
	binary.LittleEndian.PutUint32(dst[start+3:], uint32(len(dst)-start-sectionHeader))
	return dst
}

func seal(sections []byte, file string, bucket int) uint64 {
	return xxh3.Hash(sections) ^ xxh3.HashString(file) + uint64(bucket)
}

// Sender writes shuffle files, reusing its memory.
type Sender struct{ buf []byte }

// Send writes the boxes as the named file, and empties them.
func (s *Sender) Send(ctx context.Context, set shards.Set, c Channel, file string, boxes ...Packer) error {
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

// Inbox holds one bucket, still packed. It reuses its memory.
type Inbox struct {
	buf      []byte
	sections []section
}

type section struct {
	kind  uint8
	slot  int
	pages []byte
}

// Gather replaces the inbox with a bucket's pieces of some files.
func (in *Inbox) Gather(ctx context.Context, set shards.Set, c Channel, bucket int, names []string) error {
	files := make([]shards.File, len(names))
	for i, name := range names {
		files[i] = shards.File{Build: c.Build, Channel: c.Name, Name: name}
	}
	shard := (c.FirstShard + bucket) % c.Shards
	buf, ends, err := set(shard).Gather(ctx, files, bucket/c.Shards, in.buf[:0])
	if err != nil {
		return shards.Blame(shard, err)
	}
	in.buf, in.sections = buf, in.sections[:0]
	start := 0
	for i, end := range ends {
		if end-start < 8 || seal(buf[start:end-8], names[i], bucket) != binary.LittleEndian.Uint64(buf[end-8:]) {
			return shards.Blame(shard, fmt.Errorf("%w: shuffle file %s fails its checksum", table.ErrDamaged, names[i]))
		}
		for rest := buf[start : end-8]; len(rest) > 0; {
			size := sectionHeader + binary.LittleEndian.Uint32(rest[3:])
			in.sections = append(in.sections, section{rest[0], int(binary.LittleEndian.Uint16(rest[1:])), rest[sectionHeader:size]})
			rest = rest[size:]
		}
		start = end
	}
	return nil
}

// Each unpacks a slot's rows of this kind into scratch, one file's at a time,
// and calls use after each.
func (k Kind[T]) Each(in *Inbox, slot int, scratch *table.Table[T], use func() error) error {
	for _, s := range in.sections {
		if s.kind != uint8(k) || s.slot != slot {
			continue
		}
		scratch.Truncate(0)
		if err := scratch.Unpack(s.pages); err != nil {
			return err
		}
		if err := use(); err != nil {
			return err
		}
	}
	return nil
}

// Take replaces into with all a slot's rows of this kind, in order of file.
func (k Kind[T]) Take(in *Inbox, slot int, into *table.Table[T]) error {
	into.Truncate(0)
	for _, s := range in.sections {
		if s.kind == uint8(k) && s.slot == slot {
			if err := into.Unpack(s.pages); err != nil {
				return err
			}
		}
	}
	return nil
}
