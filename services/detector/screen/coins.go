package screen

import (
	"cmp"
	"context"
	"slices"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/services/detector/trace"
)

// coins sums what each subject received and sent, and gives the coins to follow inward.
func (r *run) coins(ctx context.Context, addresses []schema.Pos) (received, sent []trace.Parcel, err error) {
	txs, err := r.ownTxs(ctx, addresses)
	if err != nil {
		return nil, nil, err
	}
	subjects, oldest := map[schema.Pos]int{}, make([]schema.Pos, len(addresses))
	for i := range r.results {
		result := &r.results[i]
		for o := range result.Outputs {
			out := &result.Outputs[o]
			result.Received, received = result.Received+out.Value, append(received, trace.Parcel{Coin: trace.OutputCoin(out), Amount: out.Value, Tag: i, Origin: out.Pos})
		}
		if len(txs[i]) > 0 {
			subjects[result.Address] = i
		}
		result.Idle = result.Address != 0 && len(txs[i]) == 0
		if result.Recent = len(txs[i]) > RecentTxs; result.Recent {
			oldest[i] = txs[i][len(txs[i])-RecentTxs]
		}
	}
	var failed error
	err = r.EachCoin(ctx, slices.Concat(txs...), func(a schema.Pos) bool { _, ok := subjects[a]; return ok }, func(tx schema.Pos, coin trace.Coin, isOutput bool) {
		at, parcels := coin.Input, &sent
		if isOutput {
			at, parcels = coin.Output, &received
		}
		in, err := r.clock.Within(ctx, r.Period, at)
		failed = cmp.Or(failed, err)
		i := subjects[coin.Address]
		if in && tx >= oldest[i] {
			*parcels = append(*parcels, trace.Parcel{Coin: coin, Amount: coin.Value, Tag: i, Origin: at})
		}
		if result := &r.results[i]; in && r.Period != (trace.Period{}) && isOutput {
			result.Received += coin.Value
		} else if in && r.Period != (trace.Period{}) {
			result.Sent += coin.Value
		}
	})
	return received, sent, cmp.Or(err, failed)
}

// ownTxs lists the transactions to read. Over all time, stored totals spare
// reading a busy address's older ones.
func (r *run) ownTxs(ctx context.Context, addresses []schema.Pos) ([][]schema.Pos, error) {
	if r.Period != (trace.Period{}) {
		return r.TxsOf(ctx, addresses, r.Period)
	}
	totals, err := r.Totals(ctx, addresses)
	if err != nil {
		return nil, err
	}
	for i, t := range totals {
		r.results[i].Received, r.results[i].Sent = t.Received, t.Sent
	}
	return r.Touching(ctx, addresses, graph.Everything, RecentTxs+1)
}
