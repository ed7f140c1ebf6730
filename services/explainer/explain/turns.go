package explain

import "context"

// turns has room for the explanations that a process makes at once. Each takes
// all the cores, so more would only take more memory.
var turns = make(chan struct{}, 4)

func takeTurn(ctx context.Context) (done func(), err error) {
	select {
	case turns <- struct{}{}:
		return func() { <-turns }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
