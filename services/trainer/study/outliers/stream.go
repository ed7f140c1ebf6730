package outliers

import (
	"cmp"
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/services/trainer/rows"
)

// endsPerWindow is about the inputs and outputs that one thread holds at a time.
const endsPerWindow = 1 << 15

type window struct{ from, to int64 }

// stream reads a range's payments, as often as it is asked to.
type stream struct {
	reader
	pin      *rows.Pin
	windows  []window
	progress func(done, total int, unit string)
}

func windowsOf(ctx context.Context, v *graph.View, from, to int64) (all []window, err error) {
	const blocksAtOnce = 1 << 14
	ends := uint64(endsPerWindow)
	for ; from <= to && err == nil; from += blocksAtOnce {
		err = graph.Scan(ctx, v, schema.Blocks, []graph.Range{graph.Heights(from, min(from+blocksAtOnce-1, to))}, func(_ int, b *schema.Block, _ []byte) {
			if ends >= endsPerWindow {
				all, ends = append(all, window{from: b.Pos.Height()}), 0
			}
			all[len(all)-1].to, ends = b.Pos.Height(), ends+b.Inputs+b.Outputs
		})
	}
	return all, err
}

// each hands every batch to atOnce, on many threads, and then to inOrder.
func (s *stream) each(ctx context.Context, unit string, atOnce, inOrder func(*batch)) error {
	group, within := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0) + 1)
	turn := make(chan struct{})
	close(turn)
	for i := 0; i < len(s.windows) && within.Err() == nil; i++ {
		mine, next := turn, make(chan struct{})
		turn = next
		group.Go(func() error {
			defer close(next)
			var c *graph.Contents
			err := s.pin.Read(within, func(v *graph.View) (err error) {
				c, err = v.Window(within, s.windows[i].from, s.windows[i].to, schema.Blocks.Name, schema.Txs.Name, schema.Inputs.Name, schema.Outputs.Name, schema.CoinJoins.Name)
				return err
			})
			if err != nil {
				<-mine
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
