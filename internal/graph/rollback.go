package graph

import (
	"context"

	"github.com/assay-btc/assay/internal/schema"
)

// RolledBack returns the manifest of the graph without the blocks above a
// stored height. No table changes: what lies above is hidden, and is freed when
// its layer is next compacted.
func (v *View) RolledBack(ctx context.Context, keep int64) (*Manifest, error) {
	m := *v.Manifest
	m.Segments, m.Layers = nil, nil
	for _, s := range v.Segments {
		if s.From <= keep {
			s.To, s.Horizon = min(s.To, keep), min(s.Horizon, keep)
			m.Segments = append(m.Segments, s)
		}
	}
	for n, layer := range v.Layers {
		if layer.From > keep {
			break
		}
		if layer.To > keep {
			err := Sweep(ctx, v, schema.Tallies, v.Layers[n:n+1], uint64(schema.BlockStart(keep+1)), uint64(schema.End),
				func(t *schema.Tally) { layer.Counts.Add(t.Counts, -1) })
			if err != nil {
				return nil, err
			}
			layer.To = keep
		}
		m.Layers = append(m.Layers, layer)
	}
	return &m, nil
}
