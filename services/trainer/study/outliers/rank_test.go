package outliers

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/services/trainer/unsupervised"
)

func TestTheRankingDoesNotDependOnTheBatches(t *testing.T) {
	t.Parallel()
	random, payments := rand.New(rand.NewPCG(1, 1)), make([]payment, 2000)
	for i := range payments {
		payments[i] = payment{tx: schema.Pos(i / 2), amount: 1 << random.IntN(30), from: random.Int32N(40), to: random.Int32N(40)}
	}
	p := newProfiles(make([]float32, 40), 0)
	p.add(&batch{payments: payments})
	rank := func(size int) []candidate {
		r := &ranking{standard: standardise(p, payments), centres: unsupervised.NewPoints(1, plainColumns), top: 30, perEntity: 2}
		batches := slices.Collect(slices.Chunk(payments, size))
		for _, i := range random.Perm(len(batches)) {
			r.add(batches[i])
		}
		return r.best
	}
	want := rank(len(payments))
	require.Len(t, want, 30)
	blamed, txs := map[int32]int{}, map[schema.Pos]bool{}
	for _, c := range want {
		blamed[c.blamed]++
		txs[c.tx] = true
		require.LessOrEqual(t, blamed[c.blamed], 2)
	}
	require.Len(t, txs, 30)
	for _, size := range []int{2, 10, 300} {
		require.Equal(t, want, rank(size))
	}
}

func TestTheAreaCountsIllicitPaymentsOnce(t *testing.T) {
	t.Parallel()
	require.InDelta(t, 0.75, *area([]float64{2, 9}, []float64{1, 9, 3}, []payment{{}, {illicit: true}, {}}), 1e-9)
	require.Nil(t, area([]float64{2}, []float64{2}, []payment{{illicit: true}}))
}
