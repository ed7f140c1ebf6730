package export

import (
	"context"
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/script"
	"github.com/assay-btc/assay/internal/table"
)

// hashes is txids or block hashes in the usual reversed hexadecimal.
type hashes []byte

func (h hashes) at(n int) []byte { return h[64*n:][:64] }

func (h *hashes) add(hash *schema.Hash) int32 {
	for _, word := range slices.Backward(hash[:]) {
		*h = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(*h, hexDigits(word>>32)), hexDigits(word&0xffffffff))
	}
	return int32(len(*h)/64 - 1)
}

// hexDigits spells 32 bits, all eight digits at once.
func hexDigits(x uint64) uint64 {
	x = (x | x<<16) & 0x0000ffff0000ffff
	x = (x | x<<8) & 0x00ff00ff00ff00ff
	x = (x | x<<4) & 0x0f0f0f0f0f0f0f0f
	letters := bits.RotateLeft64(x+0x0606060606060606, -4) & 0x0101010101010101
	return x + 0x3030303030303030 + letters*('a'-'0'-10)
}

// word is a place in words. The zero value is the empty word.
type word struct{ from, to uint32 }

func (w word) empty() bool { return w.from == w.to }

type words []byte

func (w words) at(place word) []byte { return w[place.from:place.to] }

// owner is a script that outputs pay.
type owner struct {
	at, entity schema.Pos
	// address is empty if the script has none. name is the entity's.
	address, name word
	// size is the entity's count of addresses if this is its oldest script, and else 0.
	size int64
}

func (p *piece) spell(key []byte) word {
	from := len(p.words)
	p.words = script.AppendAddress(table.Grow(p.words, 128), key, p.Params)
	return word{uint32(from), uint32(len(p.words))}
}

// name is spell, with a stand-in for a script that has no address.
func (p *piece) name(key []byte) word {
	w := p.spell(key)
	if w.empty() {
		p.words = append(p.words, p.Name(key)...)
	}
	return word{w.from, uint32(len(p.words))}
}

// spellOwn spells the piece's txids, and the addresses that first appear in it.
func (p *piece) spellOwn() {
	p.txids = make(hashes, 0, 64*(len(p.Details.Rows)+len(p.Signings.Rows)))
	for i := range p.Details.Rows {
		p.txids.add(&p.Details.Rows[i].ID)
	}
	p.words, p.owners = make(words, 0, 96*len(p.Scripts.Rows)), make([]owner, len(p.Scripts.Rows))
	for i, s := range p.Scripts.Rows {
		p.owners[i] = owner{at: s.Pos, address: p.spell(p.Scripts.Blob(i))}
	}
}

// wanted is a position that a row needs looked up.
type wanted struct {
	At  schema.Pos
	Row uint64
}

// distinct gives the wanted positions, each once and in order, so that each is
// looked up once and neighbours share pages. It turns each At into an index of those.
func distinct(all []wanted) (positions []schema.Pos) {
	table.Sort(new(table.Sorter), all)
	positions = make([]schema.Pos, 0, len(all))
	for i := range all {
		if n := len(positions); n == 0 || positions[n-1] != all[i].At {
			positions = append(positions, all[i].At)
		}
		all[i].At = schema.Pos(len(positions) - 1)
	}
	return positions
}

func (p *piece) findAddresses(ctx context.Context) error {
	inputs, outputs := p.Inputs.Rows, p.Outputs.Rows
	all := make([]word, len(inputs)+len(outputs))
	p.inputAddress, p.outputAddress = all[:len(inputs)], all[len(inputs):]
	slot := func(at schema.Pos) *word {
		if at.IsOutput() {
			return &p.outputAddress[p.layout.Row(at)]
		}
		return &p.inputAddress[p.layout.Row(at)]
	}
	for i := range p.owners {
		*slot(p.owners[i].at) = p.owners[i].address
	}
	far := make([]wanted, 0, len(all))
	find := func(row int, address schema.Pos) {
		if address != 0 && p.holds(address) {
			all[row] = *slot(address)
		} else if address != 0 {
			far = append(far, wanted{address, uint64(row)})
		}
	}
	for i := range inputs {
		find(i, inputs[i].Address)
	}
	for i := range outputs {
		find(len(inputs)+i, outputs[i].Address)
	}
	older := distinct(far)
	p.older = make([]owner, len(older))
	err := graph.Scan(ctx, p.View, schema.Scripts, graph.Points(older), func(i int, s *schema.Item, key []byte) {
		p.older[i] = owner{at: s.Pos, address: p.spell(key)}
	})
	for _, w := range far {
		all[w.Row] = p.older[w.At].address
	}
	return err
}

// findEntities sets the entity of some owners, and its name.
func (p *piece) findEntities(ctx context.Context, owners []owner) error {
	entities, err := p.Entities(ctx, graph.Column(owners, func(o *owner) schema.Pos { return o.at }))
	if err != nil {
		return err
	}
	var others []wanted
	for i := range owners {
		o := &owners[i]
		if o.entity, o.name = entities[i], o.address; o.entity != o.at || o.address.empty() {
			others = append(others, wanted{o.entity, uint64(i)})
		}
	}
	roots := distinct(others)
	names := make([]word, len(roots))
	err = graph.Scan(ctx, p.View, schema.Scripts, graph.Points(roots), func(i int, _ *schema.Item, key []byte) { names[i] = p.name(key) })
	for _, w := range others {
		owners[w.Row].name = names[w.At]
	}
	return err
}

func (p *piece) findOwners(ctx context.Context) error {
	if err := p.findEntities(ctx, p.owners); err != nil {
		return err
	}
	roots := where(len(p.owners), func(i int) bool { return p.owners[i].entity == p.owners[i].at })
	sizes, err := p.Sizes(ctx, graph.Column(roots, func(i *int32) schema.Pos { return p.owners[*i].at }), -1)
	for n, i := range roots {
		if o := &p.owners[i]; sizes[n] >= 0 {
			o.size = sizes[n]
		} else if !o.address.empty() {
			o.size = 1
		}
	}
	return err
}

// where lists those of n rows that pass a test.
func where(n int, passes func(row int) bool) []int32 {
	rows := make([]int32, 0, n)
	for row := range n {
		if passes(row) {
			rows = append(rows, int32(row))
		}
	}
	return rows
}
