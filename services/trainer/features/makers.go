package features

import (
	"context"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/settings"
)

// Makers gives each transaction's group: the entity behind its inputs, or one of its own if no one entity is.
func Makers(ctx context.Context, v *graph.View, txs []schema.Pos) ([]uint64, error) {
	stored, err := settings.Parse(v.Settings)
	if err != nil {
		return nil, err
	}
	return (&classifier{source: &Source{view: v}, rules: stored.Entities}).groups(ctx, txs)
}
