// Package sha256d computes Bitcoin's double SHA-256 of many short messages. With
// AVX-512 it hashes sixteen at a time, which is several times as fast as even the
// processor's SHA instructions are on one after another.
package sha256d

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"
)

const (
	lanes = 16
	// A group that would keep fewer than leastBusy lanes at work is hashed one by one.
	leastBusy = 4
	// So is a message of longest blocks or more.
	longest = 256
)

// Sum hashes one message.
func Sum(data []byte) [sha256.Size]byte {
	first := sha256.Sum256(data)
	return sha256.Sum256(first[:])
}

// Batch gathers up to 4 GiB of messages. The zero value is empty.
type Batch struct {
	data     []byte // each message, padded to whole blocks
	messages []message
	order    []uint32
}

type message struct{ start, size uint32 }

func (m message) blocks() uint32 { return (m.size+8)/sha256.BlockSize + 1 }

// group is sixteen messages, as the assembly takes them.
type group struct {
	starts, blocks [lanes]uint32
	sums           [lanes][sha256.Size]byte
}

// Reset empties the batch, and keeps its memory.
func (b *Batch) Reset() { b.data, b.messages = b.data[:0], b.messages[:0] }

// Add copies a message that is given in three parts, any of which may be empty.
func (b *Batch) Add(head, body, tail []byte) {
	m := message{uint32(len(b.data)), uint32(len(head) + len(body) + len(tail))}
	size := int(m.blocks()) * sha256.BlockSize
	b.data, b.messages = slices.Grow(b.data, size+sha256.BlockSize)[:len(b.data)+size], append(b.messages, m)
	padded := b.data[m.start:]
	at := copy(padded, head)
	at += copy(padded[at:], body)
	at += copy(padded[at:], tail)
	*(*[sha256.BlockSize]byte)(padded[at : at+sha256.BlockSize]) = [sha256.BlockSize]byte{0x80} // it may reach into the spare room
	binary.BigEndian.PutUint64(padded[size-8:], 8*uint64(m.size))
}

// Sums writes each message's hash to dst, in order, and empties the batch.
func (b *Batch) Sums(dst [][sha256.Size]byte) {
	defer b.Reset()
	short := b.sortByLength()
	if !vectors {
		short = nil
	}
	rest := b.order[len(short):]
	// A lane goes on reading after its own message has ended.
	b.data = slices.Grow(b.data, longest*sha256.BlockSize)
	var g group
	for some := range slices.Chunk(short, lanes) {
		var work uint32
		for lane, i := range some {
			m := b.messages[i]
			g.starts[lane], g.blocks[lane], work = m.start, m.blocks(), work+m.blocks()
		}
		if most := g.blocks[len(some)-1]; work < leastBusy*most {
			b.oneByOne(some, dst)
		} else {
			sum16(&g, &b.data[0], uint64(most))
			for lane, i := range some {
				dst[i] = g.sums[lane]
			}
		}
	}
	b.oneByOne(rest, dst)
}

func (b *Batch) oneByOne(some []uint32, dst [][sha256.Size]byte) {
	for _, i := range some {
		dst[i] = Sum(b.data[b.messages[i].start:][:b.messages[i].size])
	}
}

// sortByLength fills order, and returns its start: the messages that are shorter than longest.
func (b *Batch) sortByLength() []uint32 {
	var next [longest + 2]uint32
	for _, m := range b.messages {
		next[min(m.blocks(), longest)+1]++
	}
	for n := range longest {
		next[n+1] += next[n]
	}
	b.order = slices.Grow(b.order[:0], len(b.messages))[:len(b.messages)]
	for i, m := range b.messages {
		at := &next[min(m.blocks(), longest)]
		b.order[*at] = uint32(i)
		*at++
	}
	return b.order[:next[longest-1]]
}
