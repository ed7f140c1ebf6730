package trace

import (
	"cmp"
	"context"
	"slices"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/services/detector/taint"
)

// Parcel is part of a coin, which belongs to one of many separate spreads.
type Parcel struct {
	Coin
	Amount int64
	// Tag says which. Origin is carried along from the largest parcel of a tag
	// that meets a transaction.
	Tag    int
	Origin schema.Pos
}

// Spread moves parcels across their next transactions by haircut, which is
// linear, so each tag and each hop can be worked out apart from the others. It
// hands on each new parcel, and each old one that cannot cross, with the
// reason; the stop through, if not 0, is passed. It reorders the parcels,
// none of which may have both coin and tag in common.
func (g *Ground) Spread(ctx context.Context, parcels []Parcel, backward bool, through Reason, each func(Parcel, Reason)) error {
	parcels = slices.DeleteFunc(parcels, func(p Parcel) bool { return p.Next(backward) == 0 })
	slices.SortFunc(parcels, func(a, b Parcel) int { return cmp.Compare(a.Next(backward), b.Next(backward)) })
	var c crossing
	for len(parcels) > 0 {
		at := graph.Column(parcels[:min(len(parcels), batch)], func(p *Parcel) schema.Pos { return p.Next(backward) })
		txs, coinJoins, err := g.Meet(ctx, slices.Compact(at), backward)
		if err != nil {
			return err
		}
		for t := range txs {
			n := 1
			for n < len(parcels) && txs[t].Holds(parcels[n].Next(backward)) {
				n++
			}
			if stop := g.stop(&txs[t], coinJoins[t]); stop == goesOn || stop == through {
				c.spread(&txs[t], parcels[:n], backward, each)
			} else {
				for _, p := range parcels[:n] {
					each(p, stop)
				}
			}
			parcels = parcels[n:]
		}
	}
	return nil
}

func (c *crossing) spread(tx *schema.Transaction, parcels []Parcel, backward bool, each func(Parcel, Reason)) {
	slices.SortStableFunc(parcels, func(a, b Parcel) int { return cmp.Compare(a.Tag, b.Tag) })
	for len(parcels) > 0 {
		c.load(tx, backward)
		largest, n := &parcels[0], 0
		for ; n < len(parcels) && parcels[n].Tag == largest.Tag; n++ {
			if c.arrival(parcels[n].Next(backward)).Amount = parcels[n].Amount; parcels[n].Amount > largest.Amount {
				largest = &parcels[n]
			}
		}
		c.cross(taint.Haircut, func(coin Coin, stain taint.Stain) {
			each(Parcel{coin, stain.Amount, largest.Tag, largest.Origin}, goesOn)
		})
		parcels = parcels[n:]
	}
}
