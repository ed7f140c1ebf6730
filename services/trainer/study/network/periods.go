package network

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/assay-btc/assay/internal/measure"
	"github.com/assay-btc/assay/internal/parallel"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/study"
	"github.com/assay-btc/assay/services/trainer/study/nonces"
)

const wholeSet, ownSet = "all", "seeds"

// set is where a sub-network may start.
type set struct {
	name string
	// origins rise.
	origins []int32
}

func (s *spread) sets() []set {
	all := set{wholeSet, dataset.Every(s.txs())}
	if s.seeds != nil {
		return []set{all, {ownSet, s.origins}}
	}
	mined := func(name string, in func(nonces.Nonce) bool) set {
		picked := set{name: name}
		for block, n := range s.Nonces {
			if in(n) {
				picked.origins = append(picked.origins, int32(s.firstTx[block]))
			}
		}
		return picked
	}
	return []set{
		all, mined("P", nonces.Nonce.P), mined("Z", nonces.Nonce.Z), mined("both", func(n nonces.Nonce) bool { return n.P() && n.Z() }),
		mined("not-P", func(n nonces.Nonce) bool { return !n.P() }), mined("not-Z", func(n nonces.Nonce) bool { return !n.Z() }),
	}
}

// survey measures every set in every period.
type survey struct {
	Settings
	work     *study.Work
	graph    *measure.Graph
	rankings []*ranking
	sample   sample
}

func (s *survey) run(ctx context.Context, spread *spread, periods []study.Period) ([]*assayv1.NetworkPeriod, error) {
	s.rankings = []*ranking{&spread.amounts}
	for _, l := range spread.lanes {
		s.rankings = append(s.rankings, &l.shares)
	}
	parallel.Spread(len(s.rankings), len(s.rankings), 1, func(_, i, _ int) { s.rankings[i].sort() })
	sets, results := spread.sets(), make([]*assayv1.NetworkPeriod, len(periods))
	for p, period := range slices.Backward(periods) { // so that the rankings only shrink
		end := spread.firstTx[period.End]
		for _, r := range s.rankings {
			r.below(end)
		}
		results[p] = &assayv1.NetworkPeriod{Period: period.Name, To: spread.From + int64(period.End) - 1, Taints: spread.byPeriod[p]}
		for i, one := range sets {
			s.work.Progress((len(periods)-1-p)*len(sets)+i, len(periods)*len(sets), "networks")
			m, err := s.once(ctx, one, end, uint64(p*len(sets)+i))
			if err != nil {
				return nil, err
			}
			results[p].Networks = append(results[p].Networks, m)
		}
	}
	return results, nil
}

// once measures a set below end, unless an interrupted run did.
func (s *survey) once(ctx context.Context, of set, end int, task uint64) (*assayv1.NetworkMeasures, error) {
	m, name := new(assayv1.NetworkMeasures), fmt.Sprint("network-", task)
	saved, err := s.work.Recall(name)
	if err != nil || saved != nil {
		return m, cmp.Or(err, proto.Unmarshal(saved, m))
	}
	if m, err = s.mean(ctx, of, end, rand.New(rand.NewPCG(s.work.Study.GetRequest().GetSeed(), task))); err != nil {
		return nil, err
	}
	if saved, err = proto.Marshal(m); err != nil {
		return nil, err
	}
	return m, s.work.Remember(name, saved)
}

func (s *survey) mean(ctx context.Context, of set, end int, rng *rand.Rand) (*assayv1.NetworkMeasures, error) {
	n, _ := slices.BinarySearch(of.origins, int32(end))
	m, seeds, pool := &assayv1.NetworkMeasures{Name: of.name, Origins: int64(n), Samples: int32(min(n, 1))}, n, of.origins[:n]
	if n > s.Seeds && of.name != wholeSet {
		m.Samples, seeds, pool = int32(s.Repeats), s.Seeds, slices.Clone(pool)
	}
	var sums, counts [giniTaint + 2]float64
	for range m.GetSamples() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for i := 0; i < seeds && seeds < n; i++ {
			j := i + rng.IntN(n-i)
			pool[i], pool[j] = pool[j], pool[i]
		}
		s.sample.snowball(s.graph, pool[:seeds], end)
		for i, value := range s.sample.measures(s.rankings, s.Sweeps, rng) {
			if !math.IsNaN(value) {
				sums[i], counts[i] = sums[i]+value, counts[i]+1
			}
		}
	}
	mean := func(i int) *float64 {
		if counts[i] == 0 {
			return nil
		}
		return new(sums[i] / counts[i])
	}
	m.Nodes, m.Edges = sums[nodes]/max(counts[nodes], 1), sums[edges]/max(counts[edges], 1)
	m.Density, m.Diameter, m.Clustering, m.DegreeCorrelation = mean(density), mean(diameter), mean(clustering), mean(correlation)
	m.GiniInDegree, m.GiniOutDegree, m.GiniAmount = mean(giniIn), mean(giniOut), mean(giniAmount)
	if len(s.work.Study.GetRequest().GetStarts()) > 0 {
		m.GiniTaintSeeds = mean(giniTaint)
	} else {
		m.GiniTaintP, m.GiniTaintZ = mean(giniTaint), mean(giniTaint+1)
	}
	return m, nil
}
