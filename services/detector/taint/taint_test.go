package taint

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func crossing(in, out []int64) *Crossing {
	c := new(Crossing)
	for _, v := range in {
		c.In.Add(v)
	}
	for _, v := range out {
		c.Out.Add(v)
	}
	return c
}

func amounts(s *Side) (all []int64) {
	for _, stain := range s.Stains {
		all = append(all, stain.Amount)
	}
	return all
}

func TestEachPolicyByHand(t *testing.T) {
	for policy, want := range map[Policy][2][]int64{
		Haircut: {{6, 15, 6, 3}, {15, 35}},
		Poison:  {{20, 50, 20, 10}, {30, 70}},
		FIFO:    {{20, 10, 0, 0}, {10, 40}},
		LIFO:    {{0, 0, 20, 10}, {0, 50}},
		TIHO:    {{0, 30, 0, 0}, {0, 50}},
	} {
		c := crossing([]int64{30, 70}, []int64{20, 50, 20, 10})
		c.In.Stains[0] = policy.Whole(30)
		c.Cross(policy, false)
		require.Equal(t, want[0], amounts(&c.Out), policy)

		c = crossing([]int64{30, 70}, []int64{20, 50, 20, 10})
		c.Out.Stains[1] = policy.Whole(50)
		c.Cross(policy, true)
		require.Equal(t, want[1], amounts(&c.In), policy)
	}
}

func cut(rng *rand.Rand, total int64, n int) []int64 {
	marks := []int64{0, total}
	for range n - 1 {
		marks = append(marks, rng.Int64N(total+1))
	}
	slices.Sort(marks)
	for i := range n {
		marks[i] = marks[i+1] - marks[i]
	}
	return marks[:n]
}

func TestTaintIsConserved(t *testing.T) {
	for seed := range uint64(4000) {
		rng := rand.New(rand.NewPCG(seed, 1))
		total := 1 + rng.Int64N(21e14>>rng.IntN(50)) // from a few satoshis to all there are
		policy, backward := []Policy{Haircut, FIFO, LIFO, TIHO}[seed%4], rng.IntN(2) == 0
		c := crossing(cut(rng, total, 1+rng.IntN(6)), cut(rng, total, 2+rng.IntN(6)))
		from, to := &c.In, &c.Out
		if backward {
			from, to = to, from
		}
		var given, got int64
		for i, value := range from.Values {
			if p := cut(rng, value, 4); p[1] > 0 && p[2] > 0 && p[3] > 0 {
				from.Stains[i] = Stain{p[1] + p[3], []Slice{{p[0], p[0] + p[1]}, {value - p[3], value}}}
				given += p[1] + p[3]
			}
		}
		c.Cross(policy, backward)
		for i, stain := range to.Stains {
			require.True(t, stain.Amount >= 0 && stain.Amount <= to.Values[i], "seed %d", seed)
			got += stain.Amount
		}
		require.Equal(t, given, got, "seed %d", seed)

		if policy.Ordered() { // the same satoshis lead back to where they came from
			want := slices.Clone(from.Stains)
			clear(from.Stains)
			c.Cross(policy, !backward)
			require.Equal(t, want, from.Stains, "seed %d", seed)
		}
	}
}
