package gateway

import (
	"context"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/words"
	"github.com/assay-btc/assay/services/detector/trace"
)

// A drawing starts from at most maxDrawnStartTxs of an address's transactions. Of a
// busier one it takes the blocks of the newestDrawnTxs, which leaves room to follow them.
const maxDrawnStartTxs, newestDrawnTxs = 5000, 500

// startCoins narrows a busy address by the strand's period, so that `assay trace --since` gives the same amounts.
func (d *drawer) startCoins(ctx context.Context, t *traced) ([]trace.Coin, error) {
	if _, is, _ := parseDeposit(t.Start); is {
		return d.starts(ctx, d.ground, t.Start, t.period)
	}
	address, err := d.seenAddress(ctx, t.Start)
	if err != nil {
		return nil, err
	}
	addresses := []schema.Pos{address}
	all, err := d.ground.TxsOf(ctx, addresses, t.period)
	if err != nil {
		return nil, err
	}
	txs := all[0]
	if len(txs) > maxDrawnStartTxs {
		clock := trace.Clock{View: d.ground.View}
		if t.period.Since, err = clock.Time(ctx, txs[len(txs)-newestDrawnTxs]); err != nil {
			return nil, err
		}
		before := len(txs)
		if txs, err = clock.Keep(ctx, t.period, txs); err != nil {
			return nil, err
		}
		d.caution("Only the newest %s of this address's %s are drawn, and nothing before %s. For others set the days under Limits, or start at an output.",
			words.Count(int64(len(txs))), words.Counted(before, "transaction"), words.When(t.period.Since))
	}
	if len(txs) > maxDrawnStartTxs {
		return nil, status.Errorf(codes.OutOfRange, "a drawing can start from %s of an address's transactions, and this one's newest blocks have more; set an earlier last day, or start at one of its outputs",
			words.Count(maxDrawnStartTxs))
	}
	return d.ground.Received(ctx, addresses, txs)
}
