package parse

import (
	"bytes"

	"github.com/assay-btc/assay/internal/build"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/script"
	"github.com/assay-btc/assay/services/parser/source"
)

// coin describes a coin but for its owner, who waits for numberOwners.
func (p *parser) coin(pos schema.Pos, value int64, pkScript []byte) schema.Coin {
	var kind script.Type
	p.keys.Data, kind = script.AppendKey(p.keys.Data, pkScript)
	p.keys.Add(schema.Item{Pos: pos}, nil)
	return schema.Coin{Value: value, Kind: uint64(kind)}
}

// numberOwners gives the owner of each waiting coin its local number, and
// tells the join of those that are new to the range.
func (p *parser) numberOwners(set func(coin int, local schema.Pos)) {
	keys, scripts := &p.keys, &p.rows.Scripts
	p.addresses.Each(len(keys.Rows), func(i int) uint64 { return p.seed.OfKey(keys.Blob(i)) }, scripts.Touch, func(i int, hash uint64) {
		key := keys.Blob(i)
		if len(key) == 0 {
			return
		}
		row, slot := p.addresses.Find(hash, func(row int) bool { return bytes.Equal(scripts.Blob(row), key) })
		if row < 0 {
			row = len(scripts.Rows)
			scripts.Add(keys.Rows[i], key)
			p.addresses.Set(slot, hash, row)
			p.sightings.AddBlob(schema.Place(hash, p.partitions), build.Name{Pos: keys.Rows[i].Pos, Local: uint64(row)}, key)
		}
		set(i, schema.Pos(row+1))
	})
	keys.Truncate(0)
}

// addPrevouts takes the coins that come from below the graph's start out of
// the undo files or the node. It runs before addBlock, since inputs have the lower
// positions. A coin of height 0 may be from anywhere: the graph's own output then
// overrules it, but one of this very block must not name an address before its time.
func (p *parser) addPrevouts(reader source.Blocks, at source.Location, start int64) error {
	prevouts, err := reader.Prevouts(at, &p.block, start)
	first := len(p.prevouts.Rows)
	clear(p.own)
	for i, prevout := range prevouts {
		if prevout.Height == 0 && len(p.own) == 0 {
			for t := range p.block.Txs {
				p.own[p.block.Txs[t].ID] = true
			}
		}
		if prevout.Height < start && !p.own[*p.block.PrevID(&p.block.Inputs[i+1])] {
			pos := schema.FirstInput(at.Height) + schema.Pos(i)
			p.prevouts.Rows = append(p.prevouts.Rows, schema.Input{Pos: pos, Coin: p.coin(pos, prevout.Value, prevout.Script)})
		}
	}
	p.numberOwners(func(i int, local schema.Pos) { p.prevouts.Rows[first+i].Address = local })
	return err
}
