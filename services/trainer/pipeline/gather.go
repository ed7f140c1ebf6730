package pipeline

import (
	"context"

	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/rows"
)

const (
	firstKeys = 512
	// heldRows is about how many a batch holds, with its neighbourhoods.
	heldRows = 400_000
	// heldValues bounds a batch of wide rows.
	heldValues = 64_000_000
)

// gather joins what a function gives for each batch of keys. Neighbourhoods
// overlap, so the larger a batch, the less is read twice: each is sized from the
// one before, to hold heldRows. No row's values depend on its batch.
func gather(ctx context.Context, source rows.Source, keys []uint64, reach rows.Reach, of func(*dataset.Set, int) dataset.Matrix) (all dataset.Matrix, err error) {
	size := len(keys)
	if reach.Hops > 0 && source.Large() {
		size = firstKeys
	}
	for len(keys) > 0 {
		n := min(size, len(keys), heldValues/len(source.Columns()))
		s, err := source.Around(ctx, keys[:n], reach)
		if err != nil {
			return all, err
		}
		size, keys = max(min(n*heldRows/s.X.Rows, 16*n), 1), keys[n:]
		all = all.Above(of(s, n))
	}
	return all, nil
}
