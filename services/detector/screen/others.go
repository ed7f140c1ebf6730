package screen

import (
	"cmp"
	"context"
	"slices"

	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/services/detector/trace"
)

const (
	// RecentTxs is how many of an address's newest transactions are followed inward.
	RecentTxs = 200
	// After the first hop, a part of less than one minShare-th of the subject's value is not followed.
	minShare = 100
)

// The categories of exposure that no label gives. None raises risk.
const (
	UnnamedService labels.Category = "unnamed_service"
	SuspectedMixer labels.Category = "suspected_mixer"
	// Unknown is value whose payer the graph does not have.
	Unknown labels.Category = "unknown"
)

var stopCategories = map[trace.Reason]labels.Category{trace.CoinJoin: labels.CoinJoin, trace.Mixer: SuspectedMixer}

// followInward adds the exposure to owners that are not illicit. A parcel's tag
// is its subject, and its origin the subject's own input or output.
func (r *run) followInward(ctx context.Context, parcels []trace.Parcel, sending bool) error {
	totals := make([]int64, len(r.results))
	for _, p := range parcels {
		totals[p.Tag] += p.Amount
	}
	for hop := 1; hop <= r.Hops && len(parcels) > 0; hop++ {
		var reached, next []trace.Parcel
		var failed error
		add := func(p *trace.Parcel, category labels.Category, other schema.Pos) {
			if failed == nil {
				failed = r.add(ctx, &r.results[p.Tag], Exposure{Category: category, Sending: sending, Hops: hop, Value: p.Amount, At: p.Origin, Other: other})
			}
		}
		visit := func(p *trace.Parcel, owner trace.Owner) bool {
			var seen []labels.Category
			for _, l := range r.LabelsOf(p.Address, owner.Entity) {
				if l.Category != "" && !l.Category.Illicit() && !slices.Contains(seen, l.Category) {
					seen = append(seen, l.Category)
					add(p, l.Category, p.Address)
				}
			}
			if owner.Stop == trace.UnnamedService {
				add(p, UnnamedService, p.Address)
			}
			return seen == nil && p.Amount >= totals[p.Tag]/minShare
		}
		// One transaction makes a parcel for each subject and each coin, so they
		// are settled as they come. At most about minShare of a subject's go on.
		settle := func() {
			kept, err := beyondServices(ctx, r.owners, reached, visit)
			next, reached, failed = append(next, kept...), reached[:0], cmp.Or(failed, err)
		}
		err := r.Spread(ctx, parcels, !sending, 0, func(p trace.Parcel, stop trace.Reason) {
			switch {
			case stopCategories[stop] != "":
				add(&p, stopCategories[stop], 0)
			case stop != 0:
			case p.Address == 0 && !sending:
				add(&p, Unknown, 0)
			// Value that returns to the subject is followed from there.
			case p.Address != 0 && p.Address != r.results[p.Tag].Address && (hop == 1 || p.Amount >= totals[p.Tag]/minShare):
				if reached = append(reached, p); len(reached) == ownerBatch {
					settle()
				}
			}
		})
		settle()
		if err = cmp.Or(err, failed); err != nil {
			return err
		}
		parcels = next
	}
	return nil
}
