package addresses

import (
	"context"
	"math"
	"slices"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/services/trainer/dataset"
)

// founders is how many of an entity's first addresses stand for it.
const founders = 32

func entityColumns() []column {
	columns := []column{{name: "entity_size", phrase: "the number of addresses in its entity"}}
	for _, c := range activityColumns {
		columns = append(columns, column{name: "entity_" + c.name, phrase: c.phrase + ", averaged over its entity"})
	}
	return columns
}

// entityRows gives the size of each address's entity, and the mean activity of its founders.
func entityRows(ctx context.Context, v *graph.View, addresses []schema.Pos) (x dataset.Matrix, err error) {
	theirs, err := v.Entities(ctx, addresses)
	if err != nil {
		return x, err
	}
	entities := distinct(theirs)
	sizes, err := v.Sizes(ctx, entities, 1)
	if err != nil {
		return x, err
	}
	members, err := v.Members(ctx, entities, founders)
	if err != nil {
		return x, err
	}
	activity, err := profiled(ctx, v, slices.Concat(members...), activityColumns)
	if err != nil {
		return x, err
	}
	x = dataset.NewMatrix(len(entities), 1+activity.Cols)
	for e := range entities {
		row := x.Row(e)
		row[0] = float32(sizes[e])
		for c := range activity.Cols {
			var s series
			for m := range members[e] {
				if value := float64(activity.Row(m)[c]); !math.IsNaN(value) {
					s.add(value)
				}
			}
			row[1+c] = float32(s.mean())
		}
		activity = activity.Slice(len(members[e]), activity.Rows)
	}
	return x.Take(places(entities, theirs)), nil
}
