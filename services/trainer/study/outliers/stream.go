package outliers

import (
	"cmp"
	"context"
	"runtime"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/parallel"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/services/trainer/rows"
	"github.com/assay-btc/assay/services/trainer/windows"
)

// endsPerWindow is about the inputs and outputs that one thread holds at a time.
const endsPerWindow = 1 << 15

// stream reads a range's payments, as often as it is asked to.
type stream struct {
	reader
	pin      *rows.Pin
	windows  []windows.Window
	progress func(done, total int, unit string)
}

// each hands every batch to atOnce, on many threads, and then to inOrder.
func (s *stream) each(ctx context.Context, unit string, atOnce, inOrder func(*batch)) error {
	group, within := parallel.NewGroup(ctx, runtime.GOMAXPROCS(0)+1)
	turn := make(chan struct{})
	close(turn)
	for i := 0; i < len(s.windows) && within.Err() == nil; i++ {
		mine, next := turn, make(chan struct{})
		turn = next
		group.Go(func() error {
			defer func() { <-mine; close(next) }()
			var c *graph.Contents
			err := s.pin.Read(within, func(v *graph.View) (err error) {
				c, err = v.Window(within, s.windows[i].From, s.windows[i].To, schema.Blocks.Name, schema.Txs.Name, schema.Inputs.Name, schema.Outputs.Name, schema.CoinJoins.Name)
				return err
			})
			if err != nil {
				return err
			}
			b := s.read(c)
			atOnce(b)
			<-mine
			inOrder(b)
			s.progress(i+1, len(s.windows), unit)
			return nil
		})
	}
	return cmp.Or(group.Wait(), ctx.Err())
}
