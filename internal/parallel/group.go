package parallel

import (
	"cmp"
	"context"
	"errors"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// Group is an errgroup.Group whose Wait raises its goroutines' first panic.
type Group struct {
	group  *errgroup.Group
	caught Catcher
}

// NewGroup runs up to limit functions at once. The context ends when one fails or panics.
func NewGroup(ctx context.Context, limit int) (*Group, context.Context) {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(limit)
	return &Group{group: group}, ctx
}

var errPanicked = errors.New("a goroutine has panicked")

// Go waits until there is room, and starts do.
func (g *Group) Go(do func() error) {
	g.group.Go(func() (err error) {
		if !g.caught.Try(func() { err = do() }) {
			return errPanicked
		}
		return err
	})
}

// Wait gives the first error.
func (g *Group) Wait() error {
	defer g.caught.Raise()
	return g.group.Wait()
}

// Each does some tasks in order, one on each core, until one fails or the context ends.
func Each(ctx context.Context, tasks int, do func(ctx context.Context, task int) error) error {
	group, within := NewGroup(ctx, runtime.GOMAXPROCS(0))
	for task := 0; task < tasks && within.Err() == nil; task++ {
		group.Go(func() error { return do(within, task) })
	}
	return cmp.Or(group.Wait(), ctx.Err())
}

// Batches is Each for n items in one batch for each core, as far as the bounds on a batch's size allow.
func Batches(ctx context.Context, n, least, most int, do func(ctx context.Context, from, to int) error) error {
	size := min(max(n/runtime.GOMAXPROCS(0)+1, least), most)
	return Each(ctx, (n+size-1)/size, func(ctx context.Context, i int) error { return do(ctx, i*size, min((i+1)*size, n)) })
}
