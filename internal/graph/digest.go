package graph

import (
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/table"
)

// Digest adds to each block's tally one record for its rows of each table, and
// one for each blob.
//
// It first clears the two columns that depend on when blocks were scanned. A
// spend is counted once, as the Prev of the input that causes it.
func (c *Contents) Digest(tallies []schema.Tally) {
	for i := range c.Outputs.Rows {
		c.Outputs.Rows[i].SpentBy = 0
	}
	for i := range c.Inputs.Rows {
		c.Inputs.Rows[i].Late = 0
	}
	for n, held := range c.Tables() {
		rows, from := held.Raw(), 0
		for t := range tallies {
			to := RowsBelow(&rows, schema.BlockEnd(tallies[t].Block.Height())+1)
			if to == from {
				continue
			}
			sum := &tallies[t].Digest
			sum.Add(table.Bytes(rows.Words[from*rows.Width:to*rows.Width]), uint64(n))
			for row := from; row < to && len(rows.Ends) > 0; row++ {
				sum.Add(rows.Blob(row), rows.Words[row*rows.Width]<<8|uint64(n))
			}
			from = to
		}
	}
}
