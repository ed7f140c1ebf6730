package lineage

import (
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/settings"
	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/features"
)

// The classes.
const (
	other = iota
	mixing
)

var classNames = []string{other: "other", mixing: "mixing"}

// serviceGroup marks a group that is a mixer's service, and so no entity or lone transaction.
const serviceGroup = 1 << 62

// judgedTxs says whether each of the graph's transactions that has a verdict is mixing.
func judgedTxs(ctx context.Context, v *graph.View, verdicts *labels.Set) (map[schema.Pos]bool, error) {
	var ids []schema.Hash
	var confirmed []bool
	for id, l := range verdicts.Transactions() {
		ids, confirmed = append(ids, id), append(confirmed, l.Category != "")
	}
	txs, err := v.FindTxs(ctx, ids)
	judged := make(map[schema.Pos]bool, len(txs))
	for i, tx := range txs {
		judged[tx] = confirmed[i]
	}
	delete(judged, graph.None)
	return judged, err
}

// flagged gives what the rules call mixing: each payout of a mixer with its service's group, and each CoinJoin with 0.
// Verdicts overrule them, and what a dismissed chain has paid since is added to judged.
func flagged(ctx context.Context, v *graph.View, judged map[schema.Pos]bool) (map[schema.Pos]uint64, error) {
	found := map[schema.Pos]uint64{}
	err := graph.Scan(ctx, v, schema.CoinJoins, []graph.Range{graph.Everything}, func(_ int, c *schema.CoinJoin, _ []byte) { found[c.Tx] = 0 })
	if err != nil {
		return nil, err
	}
	stored, err := settings.Parse(v.Settings)
	if err != nil {
		return nil, err
	}
	services, err := stored.Mixer.Services(ctx, v)
	if err != nil {
		return nil, err
	}
	chains, err := stored.Mixer.Chains(ctx, v, services.Chains)
	for _, c := range chains {
		dismissed := false
		for _, payout := range c.Txs(true) {
			found[payout] = serviceGroup | uint64(services.Of(c.ID)[0])
			if mixing, is := judged[payout]; is {
				dismissed = !mixing
			} else if dismissed {
				judged[payout] = false
			}
		}
	}
	for tx, mixing := range judged {
		if _, is := found[tx]; !mixing {
			delete(found, tx)
		} else if !is {
			found[tx] = 0
		}
	}
	return found, err
}

// ruleLabelled draws up to limit rows, in order of position: mixing up to half
// of them, and at most othersEach others for each of those. Judged transactions
// are drawn first, up to half of the others.
func ruleLabelled(ctx context.Context, v *graph.View, verdicts *labels.Set, limit int, seed uint64) (*dataset.Set, error) {
	const othersEach = 9
	judged, err := judgedTxs(ctx, v, verdicts)
	if err != nil {
		return nil, err
	}
	found, err := flagged(ctx, v, judged)
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, errors.New("the rules found no CoinJoin and no mixer in this graph, or all were dismissed, so there is no mixing to learn from")
	}
	random, txs := rand.New(rand.NewPCG(seed, 4)), slices.Sorted(maps.Keys(found))
	dataset.Shuffle(random, txs)
	txs = slices.Concat(slices.DeleteFunc(slices.Clone(txs), func(tx schema.Pos) bool { return !judged[tx] }), slices.DeleteFunc(txs, func(tx schema.Pos) bool { return judged[tx] }))
	txs = txs[:min(len(txs), limit/2)]
	unflagged := int(v.Counts().Txs) - len(found)
	n := min(limit-len(txs), othersEach*len(txs), unflagged)
	dismissed := slices.DeleteFunc(slices.Sorted(maps.Keys(judged)), func(tx schema.Pos) bool { return judged[tx] })
	dataset.Shuffle(random, dismissed)
	others, err := drawOthers(ctx, v, found, dismissed[:min(len(dismissed), n/2)], n, random)
	if err != nil {
		return nil, err
	}
	s := &dataset.Set{Classes: classNames, Thinning: []float64{other: float64(unflagged) / float64(max(n, 1)), mixing: float64(len(found)) / float64(len(txs))}}
	txs = slices.Sorted(slices.Values(append(txs, others...)))
	if s.Groups, err = features.Makers(ctx, v, txs); err != nil {
		return nil, err
	}
	s.X.Rows = len(txs)
	for i, tx := range txs {
		class := int32(other)
		service, is := found[tx]
		if is {
			class = mixing
		}
		if service != 0 {
			s.Groups[i] = service
		}
		s.Keys, s.Y, s.Steps = append(s.Keys, uint64(tx)), append(s.Y, class), append(s.Steps, int32(tx.Height()))
	}
	return s, nil
}

// drawOthers takes n transactions that were not found: those given, and the rest evenly. It reads only the blocks' counts.
func drawOthers(ctx context.Context, v *graph.View, found map[schema.Pos]uint64, given []schema.Pos, n int, random *rand.Rand) ([]schema.Pos, error) {
	starts := make([]uint64, v.Height()-v.From()+2) // how many transactions lie below each block
	err := graph.Scan(ctx, v, schema.Blocks, []graph.Range{graph.Everything}, func(_ int, b *schema.Block, _ []byte) {
		starts[b.Pos.Height()-v.From()+1] = b.Txs
	})
	if err != nil {
		return nil, err
	}
	for i := 1; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	drawn := make(map[schema.Pos]bool, n)
	for _, tx := range given {
		drawn[tx] = true
	}
	for len(drawn) < n {
		nth := random.Uint64N(starts[len(starts)-1])
		above, _ := slices.BinarySearch(starts, nth+1)
		tx := schema.BlockStart(v.From()+int64(above-1)) + schema.Pos(nth-starts[above-1])
		if _, is := found[tx]; !is {
			drawn[tx] = true
		}
	}
	return slices.Collect(maps.Keys(drawn)), nil
}
