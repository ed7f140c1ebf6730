package build

import (
	"errors"
	"math/rand/v2"
	"runtime"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTurnsKeepTheirOrderAndStopAtAFault(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(5))
	random, errStop := rand.New(rand.NewPCG(3, 3)), errors.New("stop")
	for round := range 200 {
		n, bad := random.IntN(40), random.IntN(80)
		var order, finished atomic.Int64
		err := Turns[int]{
			Before: func(item int, own *int) error {
				if *own = item; item == bad && round%2 == 0 {
					return errStop
				}
				runtime.Gosched()
				return nil
			},
			InOrder: func(item int, own *int) error {
				if *own != item || order.Add(1) != int64(item+1) {
					return errors.New("out of order")
				}
				if item == bad {
					return errStop
				}
				return nil
			},
			After: func(int, *int) error { finished.Add(1); return nil },
		}.Run(t.Context(), n)
		if bad < n {
			require.ErrorContains(t, err, "stop")
			require.LessOrEqual(t, finished.Load(), int64(bad))
		} else {
			require.NoError(t, err)
			require.EqualValues(t, n, finished.Load())
		}
	}
}
