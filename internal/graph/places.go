package graph

import "github.com/assay-btc/assay/internal/schema"

// Place is the tables of one segment, or of one partition of a layer.
type Place struct {
	Shard int
	// Segment is -1 in a partition, and Layer in a segment.
	Segment, Layer, Partition int
	Tables                    []string

	attempts []string
}

// Places lists every table of the revision, or of one shard if shard is not -1.
func (m *Manifest) Places(shard int) (places []Place) {
	tables := new(Contents).Tables()
	for i, s := range m.Segments {
		if shard < 0 || s.Shard == shard {
			names := Column(tables, func(t *Held) string { return m.TableName(s.Attempts[t.Writer], s.From, t.Name) })
			places = append(places, Place{Shard: s.Shard, Segment: i, Layer: -1, Tables: names, attempts: s.Attempts[:]})
		}
	}
	for i := range m.Layers {
		for p, attempt := range m.Layers[i].Partitions {
			if on := m.ShardOf(&m.Layers[i], p); shard < 0 || on == shard {
				names := Column(schema.RunNames, func(run *string) string { return m.TableName(attempt, int64(p), *run) })
				places = append(places, Place{Shard: on, Segment: -1, Layer: i, Partition: p, Tables: names, attempts: []string{attempt}})
			}
		}
	}
	return places
}

// Tables lists the tables on a shard.
func (m *Manifest) Tables(shard int) (names []string) {
	for _, place := range m.Places(shard) {
		names = append(names, place.Tables...)
	}
	return names
}

// Attempts lists what a shard must retain for this revision, as GENERATION/ATTEMPT.
func (m *Manifest) Attempts(shard int) (attempts []string) {
	for _, place := range m.Places(shard) {
		for _, attempt := range place.attempts {
			attempts = append(attempts, m.ID+"/"+attempt)
		}
	}
	return attempts
}
