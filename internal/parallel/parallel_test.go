package parallel

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestEveryItemIsDoneOnce(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 0))
	for range 200 {
		n, span := random.IntN(300), 1+random.IntN(40)
		counts := make([]int, n)
		count := func(from, to int) {
			for i := from; i < to; i++ {
				counts[i]++
			}
		}
		Spread(1+random.IntN(5), n, span, func(_, from, to int) { count(from, to) })
		require.NoError(t, Batches(t.Context(), n, span, 2*span, func(_ context.Context, from, to int) error { count(from, to); return nil }))
		require.Equal(t, slices.Repeat([]int{2}, n), counts)
	}
}

func faulty() { panic("a fault") }

func TestAPanicReachesTheCallerWithItsStack(t *testing.T) {
	t.Parallel()
	onAnotherThread := func() {
		var both sync.WaitGroup
		both.Add(2)
		Spread(2, 2, 1, func(thread, _, _ int) {
			both.Done()
			if both.Wait(); thread == 1 {
				faulty()
			}
		})
	}
	inATask := func() {
		_ = Each(t.Context(), 100, func(context.Context, int) error { onAnotherThread(); return nil })
	}
	for _, do := range []func(){onAnotherThread, inATask} {
		var caught Catcher
		require.False(t, caught.Try(do))
		require.ErrorContains(t, caught.first.Load(), "a fault")
		require.Contains(t, caught.first.Load().LogValue().String(), "parallel.faulty")
	}
}

func TestWorkThatWasCutShortIsAnError(t *testing.T) {
	t.Parallel()
	failure := errors.New("failed")
	require.ErrorIs(t, Each(t.Context(), 9, func(context.Context, int) error { return failure }), failure)
	ctx, cancel := context.WithCancel(t.Context())
	require.ErrorIs(t, Each(ctx, 9, func(context.Context, int) error { cancel(); return nil }), context.Canceled)
}
