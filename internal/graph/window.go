package graph

import (
	"context"
	"slices"

	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/shards"
	"github.com/assay-btc/assay/internal/table"
)

// Window reads the named tables of the blocks from one height to another,
// wherever segments start and end. Outputs have their true SpentBy.
func (v *View) Window(ctx context.Context, from, to int64, names ...string) (*Contents, error) {
	c := new(Contents)
	for s := v.segmentFrom(schema.BlockStart(from)); s < len(v.Segments) && v.Segments[s].From <= to; s++ {
		segment := &v.Segments[s]
		for _, t := range c.Tables() {
			if !slices.Contains(names, t.Name) {
				continue
			}
			more, err := v.rowsWithin(ctx, segment, t.Writer, t.Name, Heights(from, min(to, segment.To)))
			if err != nil {
				return nil, err
			}
			rows := joined(t.Raw(), more)
			t.set(rows, rows.Len())
		}
	}
	return c, v.settleSpends(ctx, c.Outputs.Rows)
}

// rowsWithin reads one range of a segment's table.
func (v *View) rowsWithin(ctx context.Context, s *Segment, writer schema.Writer, name string, r Range) (table.Raw, error) {
	span := table.Span{From: table.Key{uint64(r.From)}, To: table.Key{uint64(r.To), uint64(schema.End)}}
	answers, err := v.Set(s.Shard).Seek(ctx, []shards.Seek{{Table: v.TableName(s.Attempts[writer], s.From, name), Query: table.Query{Spans: []table.Span{span}}}})
	if err != nil {
		return table.Raw{}, shards.Blame(s.Shard, err)
	}
	return answers[0].Rows, nil
}

func joined(rows, more table.Raw) table.Raw {
	if len(rows.Words) == 0 {
		more.Width = rows.Width
		return more
	}
	for _, end := range more.Ends {
		rows.Ends = append(rows.Ends, uint64(len(rows.Data))+end)
	}
	rows.Words, rows.Data = append(rows.Words, more.Words...), append(rows.Data, more.Data...)
	return rows
}

// Repeated gives those of some transactions whose txid comes again, at or below a height.
func (v *View) Repeated(ctx context.Context, txs []schema.Detail, height int64) (map[schema.Pos]bool, error) {
	prefixes := Column(txs, func(d *schema.Detail) uint64 { return schema.Prefix(v.Seed.OfHash(&d.ID)) })
	later := Lookup{Within: func(i int) Range { return Range{txs[i].Pos + 1, schema.BlockEnd(height)} }}
	var candidates []schema.Pos
	var items []int
	err := Find(ctx, v, schema.TxIndex, prefixes, later, func(i int, e *schema.Entry) { candidates, items = append(candidates, e.Pos), append(items, i) })
	if err != nil {
		return nil, err
	}
	repeated := map[schema.Pos]bool{}
	return repeated, Scan(ctx, v, schema.Details, Points(candidates), func(c int, d *schema.Detail, _ []byte) {
		if tx := &txs[items[c]]; d.ID == tx.ID {
			repeated[tx.Pos] = true
		}
	})
}
