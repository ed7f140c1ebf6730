package graph

import (
	"context"

	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/table"
)

// Lookup says which rows of a run to find for each key.
type Lookup struct {
	// Layers to search; all if nil.
	Layers []Layer
	// Within, if set, limits an item's rows by the position that caused them.
	Within func(item int) Range
	// Limit and Last are as in table.Query, and apply to each layer.
	Limit int
	Last  bool
}

// Find hands each the visible rows of a run for each key, oldest first.
func Find[T any, K ~uint64](ctx context.Context, v *View, run schema.Run[T], keys []K, l Lookup, each func(item int, row *T)) error {
	if l.Layers == nil {
		l.Layers = v.Layers
	}
	probes := make([]probe, 0, len(keys)*len(l.Layers))
	for n := range l.Layers {
		layer := &l.Layers[n]
		for item, key := range keys {
			r := Heights(layer.From, layer.To)
			if l.Within != nil {
				within := l.Within(item)
				r = Range{max(r.From, within.From), min(r.To, within.To)}
			}
			if r.From <= r.To {
				span := table.Span{From: table.Key{uint64(key), uint64(r.From)}, To: table.Key{uint64(key), uint64(r.To)}}
				probes = append(probes, probe{place(n, run.Partition(uint64(key), len(layer.Partitions))), uint64(key), span, int64(item)})
			}
		}
	}
	return seek(ctx, v, probes, table.Query{Limit: l.Limit, Last: l.Last}, v.locator(l.Layers, run.Name),
		func(item int, row *T, _ []byte) { each(item, row) })
}

// Sweep hands each the visible rows of a run whose keys lie from first to last.
// It reads every partition, so rows come oldest layer first but not in key order.
func Sweep[T any](ctx context.Context, v *View, run schema.Run[T], layers []Layer, first, last uint64, each func(row *T)) error {
	var probes []probe
	span := table.Span{From: table.Key{first}, To: table.Key{last, uint64(schema.End)}}
	for n := range layers {
		for p := range layers[n].Partitions {
			probes = append(probes, probe{Place: place(n, p), Span: span, Item: int64(n)})
		}
	}
	return seek(ctx, v, probes, table.Query{}, v.locator(layers, run.Name), func(n int, row *[1]T, _ []byte) {
		if cause := schema.Pos(table.Words(row[:])[1]); cause.Height() <= layers[n].To {
			each(&row[0])
		}
	})
}

func place(layer, partition int) uint64 { return uint64(layer<<16 | partition) }

func (v *View) locator(layers []Layer, run string) func(int) (int, string) {
	return func(place int) (int, string) {
		layer, p := &layers[place>>16], place&0xffff
		return v.ShardOf(layer, p), v.TableName(layer.Partitions[p], int64(p), run)
	}
}
