package graphs

import (
	"context"

	"golang.org/x/sync/semaphore"
)

var turn = semaphore.NewWeighted(1)

type hasTurn struct{}

// InTurn lets one piece of work on a whole graph run in a process at a time,
// since each may take half of the memory. Work within such work has the turn already.
func InTurn[T any](ctx context.Context, work func(context.Context) (T, error)) (result T, err error) {
	if ctx.Value(hasTurn{}) == nil {
		if err := turn.Acquire(ctx, 1); err != nil {
			return result, err
		}
		defer turn.Release(1)
	}
	return work(context.WithValue(ctx, hasTurn{}, true))
}
