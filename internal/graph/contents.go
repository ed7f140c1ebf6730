package graph

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"sort"

	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/shards"
	"github.com/assay-btc/assay/internal/table"
)

// Contents is whole tables of consecutive blocks, in memory.
type Contents struct {
	Blocks    table.Table[schema.Block]
	Txs       table.Table[schema.Tx]
	Details   table.Table[schema.Detail]
	Signings  table.Table[schema.Signing]
	Payloads  table.Table[schema.Item]
	Outputs   table.Table[schema.Output]
	Scripts   table.Table[schema.Item]
	Inputs    table.Table[schema.Input]
	Outpoints table.Table[schema.Outpoint]
	CoinJoins table.Table[schema.CoinJoin]
}

// Held is one table of a Contents, without its type.
type Held struct {
	Name   string
	Writer schema.Writer
	Raw    func() table.Raw
	set    func(raw table.Raw, rows int)
}

func hold[T any](t schema.Table[T], rows *table.Table[T]) Held {
	return Held{t.Name, t.Writer, rows.Raw, func(raw table.Raw, n int) {
		*rows = table.Typed[T](raw)
		rows.Truncate(n)
	}}
}

// Tables lists the tables, in an order that the digest depends on.
func (c *Contents) Tables() []Held {
	return []Held{
		hold(schema.Blocks, &c.Blocks), hold(schema.Txs, &c.Txs), hold(schema.Details, &c.Details),
		hold(schema.Signings, &c.Signings), hold(schema.Payloads, &c.Payloads),
		hold(schema.Outputs, &c.Outputs), hold(schema.Scripts, &c.Scripts),
		hold(schema.Inputs, &c.Inputs), hold(schema.Outpoints, &c.Outpoints), hold(schema.CoinJoins, &c.CoinJoins),
	}
}

// Reset empties every table and keeps the memory.
func (c *Contents) Reset() {
	for _, t := range c.Tables() {
		t.set(t.Raw(), 0)
	}
}

// Load appends a segment's visible rows: of the named tables, or else of all
// that have been written. SpentBy lacks the late spends.
func (c *Contents) Load(ctx context.Context, v *View, s *Segment, names ...string) error {
	outputs := len(c.Outputs.Rows)
	for _, t := range c.Tables() {
		if s.Attempts[t.Writer] == "" || len(names) > 0 && !slices.Contains(names, t.Name) {
			continue
		}
		raw, err := v.Read(ctx, s.Shard, v.TableName(s.Attempts[t.Writer], s.From, t.Name), t.Raw())
		if err != nil {
			return err
		}
		t.set(raw, RowsBelow(&raw, schema.BlockStart(s.To+1)))
	}
	horizon := schema.BlockEnd(s.Horizon)
	for i := outputs; i < len(c.Outputs.Rows); i++ {
		if o := &c.Outputs.Rows[i]; o.SpentBy > horizon {
			o.SpentBy = 0
		}
	}
	return nil
}

// Read appends a whole stored table to into, checking every page.
func (v *View) Read(ctx context.Context, shard int, name string, into table.Raw) (table.Raw, error) {
	d := table.Decoder{Name: name, Into: into}
	err := v.Set(shard).Read(ctx, name, d.Add)
	if err == nil {
		if err = d.Finish(); err != nil {
			err = fmt.Errorf("table %s: %w", name, err)
		}
	}
	return d.Into, shards.Blame(shard, err)
}

// RowsBelow counts the rows of a segment table that lie below a position.
func RowsBelow(r *table.Raw, p schema.Pos) int {
	return sort.Search(r.Len(), func(i int) bool { return r.Words[i*r.Width] >= uint64(p) })
}

// Cursor is a transaction in a Contents, with the rows at which it starts.
type Cursor struct {
	schema.Transaction
	Block         *schema.Block
	Row, FirstRow int // in Txs and Details; in Inputs and Signings
}

// All walks the transactions, given Blocks, Txs, Inputs and Outputs. It reuses
// the Cursor.
func (c *Contents) All() iter.Seq[*Cursor] {
	return func(yield func(*Cursor) bool) {
		var at Cursor
		outputs := c.Outputs.Rows
		for b := range c.Blocks.Rows {
			at.Block = &c.Blocks.Rows[b]
			for range at.Block.Txs {
				at.Tx = c.Txs.Rows[at.Row]
				at.In, at.Out = c.Inputs.Rows[at.FirstRow:][:at.Inputs], outputs[:at.Outputs]
				if !yield(&at) {
					return
				}
				at.Row, at.FirstRow, outputs = at.Row+1, at.FirstRow+len(at.In), outputs[len(at.Out):]
			}
		}
	}
}

// Layout finds the row of an input or output from its position.
type Layout struct {
	first int64
	rows  [][2]int // by height: the block's first input and first output
}

// Layout indexes the blocks, of which there must be at least one.
func (c *Contents) Layout() Layout {
	blocks := c.Blocks.Rows
	l := Layout{first: blocks[0].Pos.Height()}
	l.rows = make([][2]int, blocks[len(blocks)-1].Pos.Height()-l.first+1)
	var next [2]int
	for i := range blocks {
		l.rows[blocks[i].Pos.Height()-l.first] = next
		next = [2]int{next[0] + int(blocks[i].Inputs), next[1] + int(blocks[i].Outputs)}
	}
	return l
}

// Row is the index of a position in Inputs or in Outputs.
func (l *Layout) Row(p schema.Pos) int {
	if p.IsOutput() {
		return l.rows[p.Height()-l.first][1] + p.Index()
	}
	return l.rows[p.Height()-l.first][0] + p.Index()
}
