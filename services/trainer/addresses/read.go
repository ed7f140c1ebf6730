package addresses

import (
	"context"
	"slices"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/parallel"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/services/trainer/dataset"
)

const (
	// newest is how many of an address's transactions are read. Its totals are of all.
	newest = 100

	// The larger a batch, the more pages and transactions it shares.
	smallestBatch, largestBatch = 1 << 8, 1 << 15
	txsAtOnce                   = 1 << 13
)

func distinct(positions []schema.Pos) []schema.Pos {
	return slices.Compact(slices.Sorted(slices.Values(positions)))
}

// profiled gives some columns of any addresses, on all cores.
func profiled(ctx context.Context, v *graph.View, addresses []schema.Pos, columns []column) (dataset.Matrix, error) {
	if len(columns) == 0 {
		return dataset.NewMatrix(len(addresses), 0), nil
	}
	sorted := distinct(addresses)
	x := dataset.NewMatrix(len(sorted), len(columns))
	err := parallel.Batches(ctx, len(sorted), smallestBatch, largestBatch, func(ctx context.Context, from, to int) error {
		profiles, err := readProfiles(ctx, v, sorted[from:to])
		for i := range profiles {
			row := x.Row(from + i)
			for c := range columns {
				row[c] = float32(columns[c].value(&profiles[i]))
			}
		}
		return err
	})
	if err != nil {
		return x, err
	}
	return x.Take(places(sorted, addresses)), nil
}

// places finds some positions among sorted ones.
func places(sorted, some []schema.Pos) []int32 {
	return graph.Column(some, func(p *schema.Pos) int32 {
		at, _ := slices.BinarySearch(sorted, *p)
		return int32(at)
	})
}

func readProfiles(ctx context.Context, v *graph.View, addresses []schema.Pos) ([]profile, error) {
	touching, err := v.Touching(ctx, addresses, graph.Everything, newest)
	if err != nil {
		return nil, err
	}
	profiles, byAddress := make([]profile, len(addresses)), make(map[schema.Pos]*profile, len(addresses))
	var busy []schema.Pos
	for i, txs := range touching {
		p := &profiles[i]
		p.oldest, p.age, p.idle = txs[0], v.Height()-addresses[i].Height(), v.Height()-txs[len(txs)-1].Height()
		if byAddress[addresses[i]] = p; len(txs) == newest {
			busy = append(busy, addresses[i])
		}
	}
	for txs := range slices.Chunk(distinct(slices.Concat(touching...)), txsAtOnce) {
		if err := readEvents(ctx, v, txs, byAddress); err != nil {
			return nil, err
		}
	}
	totals, err := v.Totals(ctx, busy)
	for i, total := range totals {
		byAddress[busy[i]].total = total
	}
	return profiles, err
}

func readEvents(ctx context.Context, v *graph.View, positions []schema.Pos, profiles map[schema.Pos]*profile) error {
	txs, err := v.Transactions(ctx, positions)
	if err != nil {
		return err
	}
	details, err := graph.Get(ctx, v, schema.Details, positions)
	if err != nil {
		return err
	}
	times, err := v.Times(ctx, positions)
	if err != nil {
		return err
	}
	inputs, starts := make([]graph.Range, len(txs)), make([]int, len(txs)+1)
	for i := range txs {
		inputs[i], starts[i+1] = graph.InputsOf(&txs[i].Tx), starts[i]+len(txs[i].In)
	}
	signings := make([]schema.Signing, starts[len(txs)])
	err = graph.Scan(ctx, v, schema.Signings, inputs, func(i int, s *schema.Signing, _ []byte) { signings[starts[i]+int(s.Pos-inputs[i].From)] = *s })
	if err != nil {
		return err
	}
	var e event
	for i := range txs {
		e = event{Transaction: &txs[i], detail: &details[i], signings: signings[starts[i]:], time: times[i], ages: e.ages[:0]}
		e.tell(profiles)
	}
	return ctx.Err()
}
