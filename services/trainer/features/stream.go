package features

import (
	"context"
	"runtime"
	"sync/atomic"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/parallel"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/services/trainer/dataset"
)

const rowsAtOnce = 1 << 11 // few enough to be in the cache when they are used

// Each hands use the rows of every transaction from one height to another,
// with the values that Rows gives. It calls use from all cores, in no order,
// and reuses its arguments afterwards.
func (s *Source) Each(ctx context.Context, from, to int64, use func(txs []schema.Pos, x dataset.Matrix) error) error {
	p, err := s.plan(ctx, from, to)
	if err != nil {
		return err
	}
	return s.stream(ctx, p, s.linked(), func(ctx context.Context, w *worker) error {
		if err := s.prepare(ctx, &w.batch); err != nil {
			return err
		}
		if w.x.Rows == 0 {
			w.x = dataset.NewMatrix(rowsAtOnce, len(s.columns))
		}
		for first, txs := 0, w.positions(); first < len(txs); first += rowsAtOnce {
			n := min(rowsAtOnce, len(txs)-first)
			s.fill(&w.batch, first, w.x.Slice(0, n))
			if err := use(txs[first:first+n:first+n], w.x.Slice(0, n)); err != nil {
				return err
			}
		}
		return nil
	})
}

// worker is one core's window of a stream.
type worker struct {
	batch
	number  int
	heights graph.Range
	layout  graph.Layout
	letters []link
	x       dataset.Matrix
}

// stream hands use each window of a plan. If linked, every link within the plan
// is followed already: a first pass posts each transaction's summary to the
// windows of its neighbours, so that no page is read more than twice.
func (s *Source) stream(ctx context.Context, p *plan, linked bool, use func(context.Context, *worker) error) error {
	post := newMail(len(p.windows), s.Window)
	defer post.close()
	workers := make([]worker, min(runtime.GOMAXPROCS(0), len(p.windows)))
	if linked && len(p.windows) > 1 {
		if err := s.pass(ctx, p, workers, func(_ context.Context, w *worker) error { return w.send(p, post) }); err != nil {
			return err
		}
	}
	return s.pass(ctx, p, workers, func(ctx context.Context, w *worker) error {
		if linked {
			if err := w.receive(post); err != nil {
				return err
			}
		}
		return use(ctx, w)
	})
}

func (s *Source) pass(ctx context.Context, p *plan, workers []worker, use func(context.Context, *worker) error) error {
	var next atomic.Int64
	group, ctx := parallel.NewGroup(ctx, len(workers))
	for i := range workers {
		group.Go(func() error {
			for n := int(next.Add(1)) - 1; n < len(p.windows) && ctx.Err() == nil; n = int(next.Add(1)) - 1 {
				if err := workers[i].load(ctx, s.view, p, n); err != nil {
					return err
				}
				if err := use(ctx, &workers[i]); err != nil {
					return err
				}
			}
			return ctx.Err()
		})
	}
	return group.Wait()
}

func (w *worker) load(ctx context.Context, v *graph.View, p *plan, number int) error {
	c, err := v.Window(ctx, p.windows[number].From, p.windows[number].To, schema.Blocks.Name, schema.Txs.Name, schema.Details.Name, schema.Signings.Name, schema.Inputs.Name, schema.Outputs.Name)
	if err != nil {
		return err
	}
	w.number, w.heights, w.layout = number, p.windows[number].Heights(), c.Layout()
	w.txs, w.details, w.signings = w.txs[:0], c.Details.Rows, c.Signings.Rows
	for tx := range c.All() {
		w.txs = append(w.txs, tx.Transaction)
	}
	w.index()
	return nil
}

// announce tells the far end of each of the window's links, if that is inside
// the window or else if it is not, which transaction is on this side.
func (w *worker) announce(inside bool, tell func(letter link)) {
	for i := range w.txs {
		letter := link{Tx: w.txs[i].Pos, summary: w.summary(i)}
		back, forward := w.linksOf(i)
		for _, links := range [2][]link{back, forward} {
			for n := range links {
				if letter.End = links[n].End; letter.End != 0 && inside == (w.heights.From <= letter.End && letter.End <= w.heights.To) {
					tell(letter)
				}
			}
		}
	}
}

func (w *worker) send(p *plan, post *mail) error {
	w.letters = w.letters[:0]
	w.announce(false, func(letter link) {
		if p.holds(letter.End) {
			w.letters = append(w.letters, letter)
		}
	})
	return post.send(w.letters, p.windowOf)
}

func (w *worker) receive(post *mail) (err error) {
	deliver := func(letter link) {
		links := w.back
		if letter.End.IsOutput() {
			links = w.forward
		}
		l := &links[w.layout.Row(letter.End)]
		l.Tx, l.summary = letter.Tx, letter.summary
	}
	w.announce(true, deliver)
	w.letters, err = post.collect(w.number, w.letters[:0])
	for _, letter := range w.letters {
		deliver(letter)
	}
	return err
}
