package shuffle

import (
	"context"
	"encoding/binary"
	"fmt"

	"github.com/assay-btc/assay/internal/shards"
	"github.com/assay-btc/assay/internal/table"
)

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
