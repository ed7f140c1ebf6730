package build

import (
	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/shuffle"
)

func (b *Build) channel(name string, slots, firstShard int) shuffle.Channel {
	return shuffle.Channel{Build: b.ID, Name: name, Slots: slots, FirstShard: firstShard, Shards: b.Base.Shards}
}

// Joins goes from Parse to Join, by hash: Origins, Claims and Sightings.
func (b *Build) Joins() shuffle.Channel { return b.channel("joins", b.Partitions, b.FirstShard) }

// Drafts goes from Parse to Link for one range: DraftOutputs, DraftScripts and
// the Prevouts that undo files gave. Their addresses are local numbers, from 1.
func (b *Build) Drafts(r int) shuffle.Channel { return b.channel("drafts", 1, b.Ranges[r].Shard) }

// Links goes from Join to Link, by range: Spent and Names.
func (b *Build) Links() shuffle.Channel { return b.channel("links", len(b.Ranges), b.FirstShard) }

// Coins goes from Join and Link to Classify, by range: Prevouts and Unresolved.
func (b *Build) Coins() shuffle.Channel { return b.channel("coins", len(b.Ranges), b.FirstShard) }

// Edges goes from Classify or Project to Cluster, in order of position: MergeEdges.
func (b *Build) Edges() shuffle.Channel { return b.channel("edges", 1, b.FirstShard) }

// Runs goes to Index, by partition: the rows of each Feed.
func (b *Build) Runs() shuffle.Channel { return b.channel("runs", b.Partitions, b.FirstShard) }

// Spends lists the channels that nothing reads once a stage has committed.
func (b *Build) Spends(stage Stage) []string {
	return map[Stage][]string{Join: {"joins"}, Link: {"drafts", "links"}, Classify: {"coins"}, Cluster: {"edges"}}[stage]
}

// The kinds of row that stages send each other.
const (
	Origins      shuffle.Kind[Origin]          = 1
	Claims       shuffle.Kind[schema.Outpoint] = 2 // inputs whose output is not in their range
	Sightings    shuffle.Kind[Name]            = 3 // an address's first position in a range; the blob is its key
	DraftOutputs shuffle.Kind[schema.Output]   = 4
	DraftScripts shuffle.Kind[schema.Item]     = 5 // the same, in order of local number
	Spent        shuffle.Kind[schema.Entry]    = 6 // output: input
	Names        shuffle.Kind[Name]            = 7 // for addresses first seen before the range
	Prevouts     shuffle.Kind[schema.Input]    = 8 // all but Tx
	Unresolved   shuffle.Kind[schema.Outpoint] = 9
	MergeEdges   shuffle.Kind[Edge]            = 10
)

// Origin tells Join where a transaction's outputs are.
type Origin struct {
	FirstOutput schema.Pos
	Outputs     uint64
	ID          schema.Hash
}

// Name gives a position to an address's local number within a range.
type Name struct {
	Pos   schema.Pos
	Local uint64
}

// Edge says that an input's address has the same owner as an earlier input's.
type Edge struct {
	Input          schema.Pos
	First, Address schema.Pos
	Unprintable    uint64 // bit 0 for First, bit 1 for Address
}

// Feed carries the rows of one run to Index.
type Feed[T any] struct {
	Kind shuffle.Kind[T]
	Run  schema.Run[T]
}

// The feeds. Index makes the History and Totals runs of Flows.
var (
	BlockIndex  = Feed[schema.Entry]{11, schema.BlockIndex}
	TxIndex     = Feed[schema.Entry]{12, schema.TxIndex}
	ScriptIndex = Feed[schema.Entry]{13, schema.ScriptIndex}
	Spends      = Feed[schema.Entry]{14, schema.Spends}
	Flows       = Feed[graph.Flow]{Kind: 15}
	Merges      = Feed[schema.Merge]{16, schema.Merges}
	Gains       = Feed[schema.Gain]{17, schema.Gains}
	Roots       = Feed[schema.Root]{18, schema.Roots}
	Steps       = Feed[schema.Step]{19, schema.Steps}
	Fronts      = Feed[schema.Front]{20, schema.Fronts}
	Verdicts    = Feed[schema.Verdict]{21, schema.Verdicts}
	Tallies     = Feed[schema.Tally]{22, schema.Tallies}
)

// Outlet is a box of a feed's rows.
type Outlet[T any] struct {
	shuffle.Box[T]
	run  schema.Run[T]
	kept []bool
}

// Open empties an outlet for this feed, and keeps its memory.
func (f Feed[T]) Open(o *Outlet[T], b *Build) {
	o.run, o.kept = f.Run, b.Kept
	f.Kind.Open(&o.Box, b.Runs())
}

// Emit adds a row, whose first word is key.
func (o *Outlet[T]) Emit(key uint64, row T) {
	if p := o.run.Partition(key, o.Slots()); o.kept == nil || !o.kept[p] {
		o.Add(p, row)
	}
}
