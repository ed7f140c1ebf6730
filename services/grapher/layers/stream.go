package layers

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
)

// stream hands use each segment in order, with its transactions and the named
// tables, and reads the next meanwhile.
func stream(ctx context.Context, v *graph.View, tables []string, use func(*graph.Contents)) error {
	tables = append(tables, schema.Blocks.Name, schema.Txs.Name, schema.Inputs.Name, schema.Outputs.Name)
	var rows [2]graph.Contents
	loaded := make(chan *graph.Contents) // unbuffered, so use has finished with one before it is filled again
	var reader errgroup.Group
	reader.Go(func() error {
		defer close(loaded)
		for s := range v.Segments {
			c := &rows[s%2]
			c.Reset()
			if err := c.Load(ctx, v, &v.Segments[s], tables...); err != nil {
				return err
			}
			loaded <- c
		}
		return nil
	})
	for c := range loaded {
		use(c)
	}
	return reader.Wait()
}
