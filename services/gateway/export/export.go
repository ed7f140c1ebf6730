// Package export turns a range of blocks, some findings or a trace into the
// bytes of other tools' files. Each piece is made from the graph alone, so a
// server keeps nothing between pieces, and its memory is that of a few of them.
package export

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/btcsuite/btcd/chaincfg/v2"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/tabular"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// FormatNumber numbers the files and columns of every format.
const FormatNumber = 1

// pieceRows bounds a piece's rows of transactions, inputs and outputs, unless it is one block.
const pieceRows = 1 << 18

// ErrNoPiece refuses blocks that Cut would not have put in one piece.
var ErrNoPiece = errors.New("the piece is not one that this export gave")

// Source is what an export reads.
type Source struct {
	*graph.View
	Params *chaincfg.Params
	// Name stands for an owner, whether or not it has an address.
	Name   func(key []byte) string
	Labels func() (*labels.Placed, error)
	// Whole is the export's blocks.
	Whole Span
}

// Span is the heights from From to To, both included.
type Span struct{ From, To int64 }

// weight counts a block as some rows too, since its own row is long.
func weight(b *schema.Block) uint64 { return 8 + b.Txs + b.Inputs + b.Outputs }

// Cut divides the export into pieces, each of which starts and ends with a stored block.
func (s *Source) Cut(ctx context.Context, format string) (pieces []Span, err error) {
	var rows uint64
	limit := uint64(pieceRows) >> map[string]int{"csv": 1, "bitcoingraph": 2}[format] // their rows take more bytes
	for from := s.Whole.From; from <= s.Whole.To; from += 1 << 14 {
		c, err := s.Window(ctx, from, min(from+1<<14-1, s.Whole.To), schema.Blocks.Name)
		if err != nil {
			return nil, err
		}
		for i := range c.Blocks.Rows {
			b := &c.Blocks.Rows[i]
			if rows += weight(b); pieces == nil || rows > limit {
				pieces, rows = append(pieces, Span{From: b.Pos.Height()}), weight(b)
			}
			pieces[len(pieces)-1].To = b.Pos.Height()
		}
	}
	return pieces, nil
}

// scratch lends the buffers in which tables are encoded, whose sizes are not known beforehand.
var scratch = sync.Pool{New: func() any { return new([]byte) }}

// Chunk encodes a table. In CSV it goes on the table's one file; in Parquet it
// is a file of its own, which part names.
func Chunk(t *tabular.Table, format, part string) (chunk *assayv1.ExportChunk, err error) {
	chunk = &assayv1.ExportChunk{File: t.Name + ".csv", Table: t.Name, Rows: int64(t.Rows)}
	buffer := scratch.Get().(*[]byte)
	defer scratch.Put(buffer)
	if format == "parquet" {
		chunk.File = fmt.Sprintf("%s/%s.parquet", t.Name, part)
		*buffer, err = t.AppendParquet((*buffer)[:0])
	} else {
		*buffer = t.AppendCSV((*buffer)[:0])
	}
	chunk.Data = append([]byte{}, *buffer...)
	return chunk, err
}

// Headers starts the CSV files of some tables.
func Headers(names []string) (chunks []*assayv1.ExportChunk) {
	for _, name := range names {
		t := Findings(nil)
		if k, ok := kinds[name]; ok {
			t = k.table(new(piece))
		}
		chunks = append(chunks, &assayv1.ExportChunk{File: name + ".csv", Table: name, Data: t.AppendHeader(nil)})
	}
	return chunks
}

// Tables encodes the named tables of one piece's blocks. Findings are not among them.
func (s *Source) Tables(ctx context.Context, blocks Span, format string, names []string) (chunks []*assayv1.ExportChunk, err error) {
	var needs need
	for _, name := range names {
		needs |= kinds[name].needs
	}
	p, err := s.read(ctx, blocks, needs)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		if k, ok := kinds[name]; ok {
			chunk, err := Chunk(k.table(p), format, fmt.Sprintf("%07d-%07d", blocks.From, blocks.To))
			if err != nil {
				return nil, err
			}
			chunks = append(chunks, chunk)
		}
	}
	return chunks, nil
}
