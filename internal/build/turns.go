package build

import (
	"cmp"
	"context"
	"runtime"
	"runtime/pprof"
	"sync/atomic"

	"github.com/assay-btc/assay/internal/parallel"
)

// MaxHands bounds the memory of one task. More would only wait for their turn.
const MaxHands = 8

// Turns spreads over the cores a task that must take its items in order. Only
// InOrder runs for one item at a time; Before and After, if set, run for several
// at once. All three get the same T for one item, which later items reuse.
type Turns[T any] struct {
	Before, InOrder, After func(item int, t *T) error
	// Hands, if not 0, lowers MaxHands for a T that is large.
	Hands int
}

// Run takes the items from 0 to n-1, and stops at the first error. In a CPU profile, Before and After have the label parallel=true.
func (turns Turns[T]) Run(ctx context.Context, n int) error {
	gates := make([]chan struct{}, n+1)
	for i := range gates {
		gates[i] = make(chan struct{})
	}
	close(gates[0])
	group, ctx := parallel.NewGroup(pprof.WithLabels(ctx, pprof.Labels("parallel", "true")), MaxHands)
	var next atomic.Int64
	for range min(runtime.GOMAXPROCS(0), cmp.Or(turns.Hands, MaxHands), n) {
		group.Go(func() (err error) {
			pprof.SetGoroutineLabels(ctx)
			t := new(T)
			for item := int(next.Add(1) - 1); item < n && err == nil; item = int(next.Add(1) - 1) {
				err = turns.take(ctx, item, t, gates[item], gates[item+1])
			}
			return err
		})
	}
	return group.Wait()
}

func (turns Turns[T]) take(ctx context.Context, item int, t *T, own, following chan struct{}) error {
	if turns.Before != nil {
		if err := turns.Before(item, t); err != nil {
			return err
		}
	}
	select {
	case <-own:
	case <-ctx.Done():
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	var err error
	pprof.Do(ctx, pprof.Labels("parallel", "false"), func(context.Context) { err = turns.InOrder(item, t) })
	if err != nil {
		return err
	}
	if close(following); turns.After != nil {
		return turns.After(item, t)
	}
	return nil
}
