package build

import (
	"slices"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
)

// Loss is what a replay must make again.
type Loss struct {
	Segments []int
	// Partitions lists the lost ones by layer. It has an entry, perhaps empty,
	// for each layer with a lost segment too: deriving that layer again is
	// what shows that the segment still gives its digest.
	Partitions map[int][]int
}

// LossOf says which places of a graph have any of these tables.
func LossOf(m *graph.Manifest, tables []string) Loss {
	loss, lost := Loss{Partitions: map[int][]int{}}, map[string]bool{}
	for _, name := range tables {
		lost[name] = true
	}
	for _, place := range m.Places(-1) { // segments come first
		if !slices.ContainsFunc(place.Tables, func(name string) bool { return lost[name] }) {
			continue
		}
		if place.Segment < 0 {
			loss.Partitions[place.Layer] = append(loss.Partitions[place.Layer], place.Partition)
			continue
		}
		loss.Segments = append(loss.Segments, place.Segment)
		loss.Partitions[slices.IndexFunc(m.Layers, func(l graph.Layer) bool { return l.To >= m.Segments[place.Segment].From })] = nil
	}
	return loss
}

// Reparsing plans the build that writes lost segments again. Its ranges are all
// the graph's segments, so that it needs none of the graph's indexes.
func Reparsing(m *graph.Manifest, over string, lost []int) *Build {
	b := &Build{ID: NewID(), Kind: Reparse, Over: over, Whole: m, Base: &graph.Manifest{Format: m.Format, Generation: m.Generation}}
	b.Ranges = graph.Column(m.Segments, func(s *graph.Segment) Range { return Range{Segment: *s} })
	for _, r := range lost {
		b.Ranges[r].Attempts, b.Ranges[r].Horizon = [schema.Writers]string{}, m.Height()
	}
	b.Partition()
	return b
}

// Reindexing plans the build that writes a layer's lost partitions again. The
// layers beneath must be whole.
func Reindexing(m *graph.Manifest, over string, n int, lost []int) *Build {
	layer, base := m.Layers[n], *m
	base.Segments, base.Layers = nil, m.Layers[:n]
	b := &Build{
		ID: NewID(), Kind: Reindex, Over: over, Whole: m, Base: &base, Replaced: &layer.Counts,
		Partitions: len(layer.Partitions), FirstShard: layer.FirstShard, Kept: slices.Repeat([]bool{true}, len(layer.Partitions)),
	}
	for _, p := range lost {
		b.Kept[p] = false
	}
	for _, s := range m.Segments {
		if s.From < layer.From {
			base.Segments = append(base.Segments, s)
		} else if s.From <= layer.To {
			b.Ranges = append(b.Ranges, Range{Segment: s})
		}
	}
	return b
}
