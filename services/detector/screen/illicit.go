package screen

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math/bits"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/table"
	"github.com/assay-btc/assay/services/detector/trace"
)

// maxTouches bounds an Illicit, at 40 bytes each.
const maxTouches = 50_000_000

// ErrTooWide is exposure that does not fit.
var ErrTooWide = errors.New("illicit funds reach more than 50 million coins within that many hops; screen with fewer --hops")

// preparation is an Illicit being made.
type preparation struct {
	*trace.Ground
	*Listing
	Illicit
	dust   int64
	listed listedAddresses
	kept   *atomic.Int64 // about, by both directions
	full   bool
	// within, if not nil, has the only inputs and outputs by which a parcel may enter a transaction.
	within map[schema.Pos]bool
}

// Prepare works exposure out from the illicit labels, both ways.
func (l *Listing) Prepare(ctx context.Context, g *trace.Ground, s *Settings, hops int) (*Illicit, error) {
	listed, err := l.everyAddress(ctx, g)
	if err != nil {
		return nil, err
	}
	p := &preparation{Ground: g, Listing: l, dust: s.Dust, listed: newListed(listed), kept: new(atomic.Int64)}
	txs, err := g.TxsOf(ctx, slices.Collect(maps.Keys(listed)), trace.Period{})
	if err != nil {
		return nil, err
	}
	var paid, received []trace.Parcel
	err = g.EachCoin(ctx, slices.Concat(txs...), func(a schema.Pos) bool { return p.listed.of(a) != 0 }, func(_ schema.Pos, coin trace.Coin, isOutput bool) {
		if isOutput {
			received = p.appendParcels(received, coin)
		} else {
			paid = p.appendParcels(paid, coin)
		}
	})
	if err != nil {
		return nil, err
	}
	kin, err := p.kin(ctx, slices.Collect(maps.Keys(l.origins)))
	if err != nil {
		return nil, err
	}
	if txs, err = g.TxsOf(ctx, slices.Collect(maps.Keys(kin)), trace.Period{}); err != nil {
		return nil, err
	}
	return p.finish(ctx, paid, received, hops, func() error {
		return cmp.Or(p.linkKin(ctx, kin, slices.Concat(txs...)), p.linkTransactions(ctx, slices.Collect(maps.Keys(l.txs))))
	})
}

// appendParcels adds a coin once for each category that its address is listed under.
func (p *preparation) appendParcels(parcels []trace.Parcel, coin trace.Coin) []trace.Parcel {
	for set := uint64(p.listed.of(coin.Address)); set != 0; set &= set - 1 {
		parcels = append(table.Grow(parcels, 1), trace.Parcel{Coin: coin, Amount: coin.Value, Tag: bits.TrailingZeros64(set), Origin: coin.Address})
	}
	return parcels
}

// finish works out both directions at once, and the links.
func (p *preparation) finish(ctx context.Context, paid, received []trace.Parcel, hops int, links func() error) (*Illicit, error) {
	back := *p
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return back.spread(ctx, received, hops, true) })
	group.Go(func() error { return cmp.Or(p.spread(ctx, paid, hops, false), links()) })
	if err := group.Wait(); err != nil {
		return nil, err
	}
	if p.count+back.count > maxTouches {
		return nil, ErrTooWide
	}
	return merge(&p.Illicit, &back.Illicit), nil
}

// keep adds a touch, and now and then tells the other direction how many there are.
func (p *preparation) keep(t touch) {
	const step = 1 << 12
	if p.add(t); p.count%step == 0 {
		p.full = p.kept.Add(step) > maxTouches
	}
}

// touch is false for a parcel that is not to be kept. What reaches another
// address of its category starts from there, as direct.
func (p *preparation) touch(parcel trace.Parcel, hop int, backward bool) (touch, bool) {
	t := touch{parcel.Address, parcel.Output, parcel.Origin, parcel.Amount, uint8(parcel.Tag), uint8(hop), !backward && parcel.Value <= p.dust, noLink}
	if backward {
		t.At = parcel.Input
	}
	return t, parcel.Address != 0 && p.listed.of(parcel.Address)>>parcel.Tag&1 == 0 && !p.full
}

func (p *preparation) spread(ctx context.Context, parcels []trace.Parcel, hops int, backward bool) error {
	owners := p.NewOwners()
	// A mixer's transaction has one owner, so it hides no direct payment.
	through := trace.Mixer
	for hop := 1; hop <= hops && len(parcels) > 0; hop, through = hop+1, 0 {
		if p.within != nil {
			parcels = slices.DeleteFunc(parcels, func(parcel trace.Parcel) bool { return !p.within[parcel.Next(backward)] })
		}
		var next, joined []trace.Parcel
		err := p.Spread(ctx, parcels, backward, through, func(parcel trace.Parcel, stop trace.Reason) {
			if stop == trace.CoinJoin && hop == 1 {
				joined = append(joined, parcel)
			} else if t, ok := p.touch(parcel, hop, backward); ok && stop == 0 {
				if p.keep(t); hop < hops && !t.Dust {
					next = append(table.Grow(next, 1), parcel)
				}
			}
		})
		if p.full {
			return ErrTooWide
		}
		if err == nil {
			err = p.linkAcross(ctx, joined, backward)
		}
		if err == nil {
			parcels, err = outsideServices(ctx, owners, next)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// ownerBatch is how many owners are looked up at a time.
const ownerBatch = 1 << 16

// outsideServices returns the parcels that no service holds. It asks for their owners in
// order of address, since batches in any other order would each read pages from all over.
func outsideServices(ctx context.Context, owners *trace.Owners, parcels []trace.Parcel) ([]trace.Parcel, error) {
	addresses := graph.Column(parcels, func(p *trace.Parcel) schema.Pos { return p.Address })
	slices.Sort(addresses)
	services := map[schema.Pos]bool{}
	for some := range slices.Chunk(slices.Compact(addresses), ownerBatch) {
		if err := owners.Learn(ctx, slices.Clone(some)); err != nil {
			return nil, err
		}
		for _, address := range some {
			if owner, _ := owners.Of(address); owner.Stop != 0 {
				services[address] = true
			}
		}
	}
	return slices.DeleteFunc(parcels, func(p trace.Parcel) bool { return services[p.Address] }), nil
}

// beyondServices shows each parcel's owner to visit, and
// returns the parcels that it passes and that no service holds.
func beyondServices(ctx context.Context, owners *trace.Owners, parcels []trace.Parcel, visit func(*trace.Parcel, trace.Owner) bool) ([]trace.Parcel, error) {
	kept := parcels[:0]
	for some := range slices.Chunk(parcels, ownerBatch) {
		if err := owners.Learn(ctx, graph.Column(some, func(p *trace.Parcel) schema.Pos { return p.Address })); err != nil {
			return nil, err
		}
		for i := range some {
			if owner, _ := owners.Of(some[i].Address); visit(&some[i], owner) && owner.Stop == 0 {
				kept = append(kept, some[i])
			}
		}
	}
	return kept, nil
}
