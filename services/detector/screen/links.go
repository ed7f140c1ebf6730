package screen

import (
	"context"
	"fmt"
	"math/bits"
	"slices"

	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/services/detector/trace"
)

// linkKind is a tie to an illicit label that moves no taint.
type linkKind uint8

const (
	noLink linkKind = iota
	inCoinJoin
	inListedTx
	isKin
	paidByKin
)

// Link is a tie that is too weak to raise risk, and too strong to leave its subject clear.
type Link struct {
	// Evidence has no value, since none can be attributed.
	Evidence Exposure
	kind     linkKind
}

func (l *Link) describe() string {
	e := &l.Evidence
	listed := fmt.Sprintf("listed under %s", e.Category)
	if e.Label != nil && e.Counterparty != nil {
		listed = fmt.Sprintf("%s, which is %s: %s", *e.Counterparty, listed, cite(e.Label))
	}
	switch l.kind {
	case inCoinJoin:
		return fmt.Sprintf("The other side of its CoinJoin %s has %s", e.Txid, listed)
	case inListedTx:
		return fmt.Sprintf("It was paid in %s, which is %s", e.Txid, listed)
	case isKin:
		return "It is in one entity with " + listed
	}
	return fmt.Sprintf("It was paid in %s from the entity of %s", e.Txid, listed)
}

// link notes a coin's tie, unless that is dust or its address is listed anyway.
func (p *preparation) link(kind linkKind, parcel trace.Parcel, backward bool) {
	if t, ok := p.touch(parcel, 1, backward); ok && !t.Dust {
		t.Link = kind
		p.keep(t)
	}
}

// linkAcross ties the other side of the CoinJoins that listed coins met.
func (p *preparation) linkAcross(ctx context.Context, parcels []trace.Parcel, backward bool) error {
	return p.Spread(ctx, parcels, backward, trace.CoinJoin, func(parcel trace.Parcel, _ trace.Reason) { p.link(inCoinJoin, parcel, backward) })
}

// linkTransactions ties the outputs of listed transactions, one of which may be a victim's change.
func (p *preparation) linkTransactions(ctx context.Context, txs []schema.Pos) error {
	return p.EachCoin(ctx, txs, func(schema.Pos) bool { return true }, func(tx schema.Pos, coin trace.Coin, received bool) {
		if received {
			p.link(inListedTx, trace.Parcel{Coin: coin, Tag: p.txs[tx]}, false)
		}
	})
}

// linkKin ties the kin of listed addresses, and whom they paid in some transactions.
func (p *preparation) linkKin(ctx context.Context, kin map[schema.Pos]schema.Pos, txs []schema.Pos) error {
	if len(kin) == 0 {
		return nil
	}
	category := func(address schema.Pos) int { return bits.TrailingZeros64(uint64(p.addresses[kin[address]])) }
	for address, origin := range kin {
		p.keep(touch{Address: address, At: address, Origin: origin, Category: uint8(category(address)), Link: isKin})
	}
	var paid []trace.Parcel
	err := p.EachCoin(ctx, txs, func(a schema.Pos) bool { return kin[a] != 0 }, func(_ schema.Pos, coin trace.Coin, received bool) {
		if !received {
			paid = append(paid, trace.Parcel{Coin: coin, Amount: coin.Value, Tag: category(coin.Address), Origin: kin[coin.Address]})
		}
	})
	if err != nil {
		return err
	}
	return p.Spread(ctx, paid, false, trace.Mixer, func(parcel trace.Parcel, stop trace.Reason) {
		if stop == 0 {
			p.link(paidByKin, parcel, false)
		}
	})
}

// kin maps the unlisted addresses of some entities to their origin, where they have one.
func (p *preparation) kin(ctx context.Context, entities []schema.Pos) (map[schema.Pos]schema.Pos, error) {
	entities = slices.DeleteFunc(entities, func(e schema.Pos) bool { return p.origins[e] == 0 })
	slices.Sort(entities)
	entities = slices.Compact(entities)
	sizes, err := p.Sizes(ctx, entities, 1)
	if err != nil {
		return nil, err
	}
	var small []schema.Pos
	for i, size := range sizes {
		if size > 1 && size < p.Settings.ServiceSize {
			small = append(small, entities[i])
		}
	}
	members, err := p.Members(ctx, small, 0)
	if err != nil {
		return nil, err
	}
	var parcels []trace.Parcel
	for i := range members {
		for _, address := range members[i] {
			if p.addresses[address] == 0 {
				parcels = append(parcels, trace.Parcel{Coin: trace.Coin{Address: address}, Origin: p.origins[small[i]]})
			}
		}
	}
	kin := map[schema.Pos]schema.Pos{}
	parcels, err = outsideServices(ctx, p.NewOwners(), parcels)
	for _, parcel := range parcels {
		kin[parcel.Address] = parcel.Origin
	}
	return kin, err
}

// addLink keeps the first link of each kind and category.
func (r *Result) addLink(kind linkKind, e Exposure) {
	if !slices.ContainsFunc(r.Links, func(l Link) bool { return l.kind == kind && l.Evidence.Category == e.Category }) {
		r.Links = append(r.Links, Link{Exposure{Category: e.Category, Sending: e.Sending, At: e.At, Other: e.Other}, kind})
	}
}
