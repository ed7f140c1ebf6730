package parse

import (
	"github.com/assay-btc/assay/internal/build"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/script"
)

// addBlock takes the decoded block in several passes, each of which works on
// one hash index and so can wait for many of its slots at once.
func (p *parser) addBlock(height int64) error {
	b, rows := &p.block, &p.rows
	coinbase := &b.Inputs[0]
	rows.Blocks.Data = append(rows.Blocks.Data, b.Raw[:schema.HeaderSize]...)
	rows.Blocks.Add(schema.Block{
		Pos: schema.BlockStart(height), Txs: uint64(len(b.Txs)), Inputs: uint64(len(b.Inputs) - 1), Outputs: uint64(len(b.Outputs)),
		Time: schema.HeaderTime(b.Raw), Size: uint64(len(b.Raw)), Weight: uint64(b.Weight),
		CoinbaseSequence: uint64(coinbase.Sequence), Hash: schema.HashOf(&b.Hash),
	}, b.Bytes(coinbase.Script))

	firstTx, firstOutput := len(rows.Txs.Rows), len(rows.Outputs.Rows)
	p.addTxs(height)
	outputs := rows.Outputs.Rows[firstOutput:]
	p.numberOwners(func(i int, local schema.Pos) { outputs[i].Address = local })
	p.indexTxs(firstTx)
	return p.addInputs(height)
}

func (p *parser) addTxs(height int64) {
	b, rows := &p.block, &p.rows
	row := schema.Tx{Pos: schema.BlockStart(height), FirstInput: schema.FirstInput(height), FirstOutput: schema.FirstOutput(height)}
	for i := range b.Txs {
		tx := &b.Txs[i]
		if row.Outputs = uint64(tx.Outputs); i > 0 {
			row.Inputs = uint64(tx.Inputs)
		}
		p.outputRow = append(p.outputRow, uint32(len(rows.Outputs.Rows)))
		rows.Txs.Rows = append(rows.Txs.Rows, row)
		rows.Details.Rows = append(rows.Details.Rows, schema.Detail{
			Pos: row.Pos, Version: uint64(tx.Version), LockTime: uint64(tx.LockTime), Size: uint64(tx.Size), Weight: uint64(tx.Weight), ID: schema.HashOf(&tx.ID),
		})
		for _, out := range b.Outputs[tx.FirstOutput:][:tx.Outputs] {
			coin := p.coin(row.FirstOutput, out.Value, b.Bytes(out.Script))
			if coin.Type() == script.NullData {
				rows.Payloads.Add(schema.Item{Pos: row.FirstOutput}, b.Bytes(out.Script))
			}
			rows.Outputs.Rows = append(rows.Outputs.Rows, schema.Output{Pos: row.FirstOutput, Tx: row.Pos, Coin: coin})
			row.FirstOutput++
		}
		row.Pos, row.FirstInput = row.Pos+1, row.FirstInput+schema.Pos(row.Inputs)
	}
}

func (p *parser) findTx(hash uint64, id *schema.Hash) (row, slot int) {
	return p.txs.Find(hash, func(row int) bool { return p.rows.Details.Rows[row].ID == *id })
}

func (p *parser) indexTxs(first int) {
	txs, details := p.rows.Txs.Rows[first:], p.rows.Details.Rows[first:]
	p.txs.Each(len(txs), func(i int) uint64 { return p.seed.OfHash(&details[i].ID) }, nil, func(i int, hash uint64) {
		_, slot := p.findTx(hash, &details[i].ID)
		p.txs.Set(slot, hash, first+i) // a repeated txid replaces the earlier one
		p.origins.Add(schema.Place(hash, p.partitions), build.Origin{FirstOutput: txs[i].FirstOutput, Outputs: txs[i].Outputs, ID: details[i].ID})
	})
}

// addInputs marks what each input spends within the range, or else leaves it to the join.
func (p *parser) addInputs(height int64) (err error) {
	inputs, outputs := p.block.Inputs[1:], p.rows.Outputs.Rows
	prevID := func(i int) schema.Hash { return schema.HashOf(p.block.PrevID(&inputs[i])) }
	touch := func(i, parent int) uint64 {
		id := &p.rows.Details.Rows[parent].ID
		return id[0] + id[3] + uint64(outputs[min(int(p.outputRow[parent])+int(inputs[i].PrevIndex), len(outputs)-1)].SpentBy)
	}
	p.txs.Each(len(inputs), func(i int) uint64 { id := prevID(i); return p.seed.OfHash(&id) }, touch, func(i int, hash uint64) {
		in, pos, id := &inputs[i], schema.FirstInput(height)+schema.Pos(i), prevID(i)
		p.rows.Signings.Rows = append(p.rows.Signings.Rows, schema.Signing{Pos: pos, Sequence: schema.SequenceOf(in.Sequence), Sighash: uint64(in.Sighash)})
		parent, _ := p.findTx(hash, &id)
		if parent < 0 {
			p.claims.Add(schema.Place(hash, p.partitions), schema.Outpoint{Pos: pos, Index: uint64(in.PrevIndex), ID: id})
			return
		}
		tx := p.rows.Details.Rows[parent].Pos
		switch row := int(p.outputRow[parent]) + int(in.PrevIndex); {
		case row >= len(outputs) || outputs[row].Tx != tx:
			err = build.BadInput(pos, build.NoSuchOutput)
		case tx.Height() == height && pos < p.rows.Txs.Rows[parent].FirstInput+schema.Pos(p.rows.Txs.Rows[parent].Inputs):
			err = build.BadInput(pos, "spends from a transaction that comes after it")
		case outputs[row].SpentBy != 0:
			err = build.BadInput(pos, build.DoubleSpend)
		default:
			outputs[row].SpentBy = pos
		}
	})
	return err
}
