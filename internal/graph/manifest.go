// Package graph reads one revision of the stored graph. A Manifest says where
// its tables are, and a View looks things up in them, in batches.
package graph

import (
	"encoding/json"
	"strconv"

	"github.com/assay-btc/assay/internal/schema"
)

// Format numbers the manifest, the schema and the page encoding together.
const Format = 1

// Manifest describes a revision of the graph. It is stored as JSON.
type Manifest struct {
	Format int `json:"format"`
	Generation
	Source   Source    `json:"source"`
	Segments []Segment `json:"segments"` // in order of height
	Layers   []Layer   `json:"layers"`   // the same
}

// Generation is what stays fixed from one rescan to the next.
type Generation struct {
	ID       string          `json:"generation"`
	Network  string          `json:"network"`
	Shards   int             `json:"shards"`
	Seed     schema.Seed     `json:"seed"`
	Settings json.RawMessage `json:"settings"`
}

// Source is where the latest blocks came from.
type Source struct {
	Path string `json:"path"`
	// Disposable marks a trial, which a scan of another source replaces.
	Disposable bool `json:"disposable,omitempty"`
	// Settled lists the files that a later scan need not read while they stay unchanged.
	Settled []FileMark `json:"settled,omitempty"`
}

// FileMark recognises an unchanged file.
type FileMark struct {
	Name    string `json:"name"`
	Size    int64  `json:"size"`
	ModTime int64  `json:"mod_time"`
}

// Segment is the tables of a range of blocks, all on one shard.
type Segment struct {
	From int64 `json:"from"`
	To   int64 `json:"to"` // a rollback lowers it, hiding the rows above
	// Horizon is the highest block whose spends count in the SpentBy column.
	Horizon  int64                  `json:"horizon"`
	Bytes    int64                  `json:"bytes"` // of the blocks
	Shard    int                    `json:"shard"`
	Attempts [schema.Writers]string `json:"attempts"`
}

// Layer is the runs that a span of blocks adds, cut into partitions by key.
type Layer struct {
	From int64 `json:"from"`
	To   int64 `json:"to"` // a rollback lowers it, hiding the rows caused above
	// Partitions holds the attempt that wrote each. Partition p is on shard
	// FirstShard+p, modulo the number of shards.
	Partitions []string      `json:"partitions"`
	FirstShard int           `json:"first_shard"`
	Late       bool          `json:"late"` // whether the Spends run may have rows
	Counts     schema.Counts `json:"counts"`
}

// Empty reports whether the graph has no blocks.
func (m *Manifest) Empty() bool { return len(m.Layers) == 0 }

// From is the lowest height of a graph that is not empty.
func (m *Manifest) From() int64 { return m.Layers[0].From }

// Height is the highest height, or -1.
func (m *Manifest) Height() int64 {
	if m.Empty() {
		return -1
	}
	return m.Layers[len(m.Layers)-1].To
}

// Counts sums the layers.
func (m *Manifest) Counts() (sum schema.Counts) {
	for i := range m.Layers {
		sum.Add(m.Layers[i].Counts, 1)
	}
	return sum
}

// Partial reports whether blocks below the tip are missing. The genesis block
// does not count, since nothing can spend from it.
func (m *Manifest) Partial() bool {
	return m.From() > 1 || m.Counts().Blocks <= m.Height()-m.From()
}

// ShardOf says where a partition of a layer is.
func (m *Manifest) ShardOf(l *Layer, partition int) int { return (l.FirstShard + partition) % m.Shards }

// TableName names a table that an attempt wrote for a place: a segment's first
// height or a partition's number.
func (g *Generation) TableName(attempt string, place int64, table string) string {
	return g.ID + "/" + attempt + "/" + strconv.FormatInt(place, 10) + "/" + table
}
