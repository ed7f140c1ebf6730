package addresses

import (
	"context"
	"sync"

	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/rows"
)

// kept reads each row once, for a job that fits the same rows many times.
type kept struct {
	*Source
	mu   sync.Mutex
	rows map[uint64][]float32
}

func keep(s *Source) *kept { return &kept{Source: s, rows: map[uint64][]float32{}} }

// Around implements rows.Source.
func (k *kept) Around(ctx context.Context, keys []uint64, r rows.Reach) (*dataset.Set, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	var unread []uint64
	for _, key := range keys {
		if k.rows[key] == nil {
			unread = append(unread, key)
		}
	}
	read, err := k.Source.Around(ctx, unread, r)
	if err != nil {
		return nil, err
	}
	for i, key := range unread {
		k.rows[key] = read.X.Row(i)
	}
	x := dataset.NewMatrix(len(keys), read.X.Cols)
	for i, key := range keys {
		copy(x.Row(i), k.rows[key])
	}
	return &dataset.Set{Keys: keys, X: x}, nil
}

// Until implements rows.Source.
func (k *kept) Until(ctx context.Context, height int32) (rows.Source, error) {
	earlier, err := k.Source.Until(ctx, height)
	return keep(earlier.(*Source)), err
}
