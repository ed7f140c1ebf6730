package screen

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sort"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/services/detector/trace"
)

// touch is part of a coin that came from, or went to, an owner of an illicit category.
type touch struct {
	// At is the output that received it, or the input that sent it.
	Address, At schema.Pos
	Origin      schema.Pos // the listed address
	Amount      int64
	Category    uint8 // in labels.Categories
	Hops        uint8
	Dust        bool
}

// Illicit is every address's exposure to illicit owners, for one revision of
// the graph and one version of the labels.
type Illicit struct {
	touches []touch // by address
}

// maxTouches bounds an Illicit, at 40 bytes each.
const maxTouches = 50_000_000

// ErrTooWide is exposure that does not fit.
var ErrTooWide = errors.New("illicit funds reach more than 50 million coins within that many hops; screen with fewer --hops")

// Prepare works exposure out from the illicit labels, both ways.
func Prepare(ctx context.Context, g *trace.Ground, s *Settings, hops int) (*Illicit, error) {
	listed, err := listedAddresses(ctx, g)
	if err != nil {
		return nil, err
	}
	txs, err := g.TxsOf(ctx, slices.Collect(maps.Keys(listed)), trace.Period{})
	if err != nil {
		return nil, err
	}
	var paid, received []trace.Parcel
	err = g.EachCoin(ctx, slices.Concat(txs...), func(a schema.Pos) bool { return listed[a] != 0 }, func(_ schema.Pos, coin trace.Coin, isOutput bool) {
		parcels := &paid
		if isOutput {
			parcels = &received
		}
		for category := range labels.Categories {
			if listed[coin.Address]>>category&1 != 0 {
				*parcels = append(*parcels, trace.Parcel{Coin: coin, Amount: coin.Value, Tag: category, Origin: coin.Address})
			}
		}
	})
	x := new(Illicit)
	if err == nil {
		err = x.spread(ctx, g, s, listed, paid, hops, false)
	}
	if err == nil {
		err = x.spread(ctx, g, s, listed, received, hops, true)
	}
	slices.SortFunc(x.touches, func(a, b touch) int {
		return cmp.Or(cmp.Compare(a.Address, b.Address), cmp.Compare(a.At, b.At))
	})
	return x, err
}

// listedAddresses gives each address that has illicit labels, itself or through
// its entity, with a bit for each of their categories.
func listedAddresses(ctx context.Context, g *trace.Ground) (map[schema.Pos]uint64, error) {
	categories := func(all []labels.Label) (set uint64) {
		for _, l := range all {
			if l.Category.Illicit() {
				set |= 1 << slices.Index(labels.Categories, l.Category)
			}
		}
		return set
	}
	listed := map[schema.Pos]uint64{}
	for address, all := range g.Labels.ByAddress {
		if set := categories(all); set != 0 {
			listed[address] = set
		}
	}
	entities := slices.DeleteFunc(slices.Collect(maps.Keys(g.Labels.ByEntity)), func(e schema.Pos) bool { return categories(g.Labels.ByEntity[e]) == 0 })
	members, err := g.Members(ctx, entities, 0)
	for i := range members {
		set := categories(g.Labels.ByEntity[entities[i]])
		for _, address := range members[i] {
			listed[address] |= set
		}
	}
	return listed, err
}

func (x *Illicit) spread(ctx context.Context, g *trace.Ground, s *Settings, listed map[schema.Pos]uint64, parcels []trace.Parcel, hops int, backward bool) error {
	owners := g.NewOwners()
	for hop := 1; hop <= hops && len(parcels) > 0; hop++ {
		var next []trace.Parcel
		err := g.Spread(ctx, parcels, backward, func(p trace.Parcel, stop trace.Reason) {
			// What reaches another address of the category starts from there, as direct.
			if stop != 0 || p.Address == 0 || listed[p.Address]>>p.Tag&1 != 0 || len(x.touches) > maxTouches {
				return
			}
			t := touch{p.Address, p.Output, p.Origin, p.Amount, uint8(p.Tag), uint8(hop), !backward && p.Value <= s.Dust}
			if backward {
				t.At = p.Input
			}
			if x.touches = append(x.touches, t); hop < hops && !t.Dust {
				next = append(next, p)
			}
		})
		if len(x.touches) > maxTouches {
			return ErrTooWide
		}
		if err == nil {
			parcels, err = beyondServices(ctx, owners, next, func(*trace.Parcel, trace.Owner) bool { return true })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// ownerBatch is how many owners are looked up at a time.
const ownerBatch = 1 << 16

// beyondServices shows each parcel's owner to visit, and returns the parcels
// that it passes and that no service holds.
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

func (x *Illicit) of(address schema.Pos) []touch {
	from := sort.Search(len(x.touches), func(i int) bool { return x.touches[i].Address >= address })
	rest := x.touches[from:]
	return rest[:sort.Search(len(rest), func(i int) bool { return rest[i].Address > address })]
}
