package nonces

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mathext"

	"github.com/assay-btc/assay/services/trainer/study"
)

func TestTheTailIsTheBinomials(t *testing.T) {
	t.Parallel()
	for _, c := range [][2]int{{1, 1}, {3, 10}, {20, 144}, {300, 4320}, {500, 4320}} {
		k, n := float64(c[0]), float64(c[1])
		require.InDelta(t, math.Log10(mathext.RegIncBeta(k, n-k+1, 1.0/16)), log10Tail(c[0], c[1]), 1e-8)
	}
	require.InDelta(t, -4000*math.Log10(16), log10Tail(4000, 4000), 1e-6)
}

func TestRandomNoncesRaiseAlarmsNoMoreOftenThanAlpha(t *testing.T) {
	t.Parallel()
	const trials, alpha = 200, 0.1
	h, rng := &Headers{Nonces: make([]Nonce, 3000)}, rand.New(rand.NewPCG(1, 2))
	periods, err := study.Periods(make([]int64, len(h.Nonces)), 1000)
	require.NoError(t, err)
	alarms := 0
	for range trials {
		for i := range h.Nonces {
			h.Nonces[i] = Nonce(rng.Uint32())
		}
		alarms += min(1, len(anomalies(h, test(h.Nonces, periods, alpha))))
	}
	require.Positive(t, alarms)
	require.LessOrEqual(t, float64(alarms), trials*alpha)

	for i := 1000; i < 1100; i++ {
		h.Nonces[i] = h.Nonces[i]&^0xf000 | 0xb000
	}
	found := anomalies(h, test(h.Nonces, periods, 0.001))
	require.Len(t, found, 1)
	require.Equal(t, []any{int32(5), "b", int64(1000), int64(1999)}, []any{found[0].GetDigit(), found[0].GetValues(), found[0].GetFrom(), found[0].GetTo()})
}
