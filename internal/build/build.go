// Package build describes the making of one layer: its stages, their tasks,
// what the tasks send each other and what they leave behind. It holds no
// stage's logic, and knows nothing of how tasks are carried to workers.
package build

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
)

// Stage is a set of tasks that may run in any order.
type Stage string

// The stages. What one task of each covers is in Build.Tasks.
const (
	Plan     Stage = "plan"     // choose the blocks and cut them into ranges
	Parse    Stage = "parse"    // decode, and resolve what is spent within a range
	Join     Stage = "join"     // match spends to txids, and give addresses their names
	Link     Stage = "link"     // write outputs, and pass their coins on to the spenders
	Classify Stage = "classify" // write inputs, apply the CoinJoin rules, then as Project
	Project  Stage = "project"  // derive index rows and merge edges from stored segments
	Cluster  Stage = "cluster"  // join addresses into entities
	Chains   Stage = "chains"   // walk the mixer chains
	Index    Stage = "index"    // sort and write the layer's runs
)

// Kind says what a build starts from.
type Kind string

// The kinds of build.
const (
	Scan    Kind = "scan"    // blocks from a source
	Compact Kind = "compact" // the segments of the layers that it replaces
	Reparse Kind = "reparse" // the blocks of lost segments, and the segments that survive
	Reindex Kind = "reindex" // the segments of a layer that has lost partitions
)

// Steps lists a kind's stages. Those of one step run side by side.
func (k Kind) Steps() [][]Stage {
	switch k {
	case Compact, Reindex:
		return [][]Stage{{Project}, {Cluster, Chains}, {Index}}
	case Reparse:
		return [][]Stage{{Parse}, {Join}, {Link}, {Classify}}
	default:
		return [][]Stage{{Parse}, {Join}, {Link}, {Classify}, {Cluster, Chains}, {Index}}
	}
}

// Before lists the stages whose results a stage may use.
func (k Kind) Before(stage Stage) (before []Stage) {
	if stage == Plan {
		return nil
	}
	for _, step := range k.Steps() {
		if slices.Contains(step, stage) {
			break
		}
		before = append(before, step...)
	}
	return before
}

// Build is the plan of one layer. It does not change once tasks have started.
type Build struct {
	ID   string
	Kind Kind
	// Over names the manifest that the build will replace, if there is one.
	Over string
	// Beside marks a rescan, during which a follower may publish other manifests than Over.
	Beside bool `json:",omitempty"`
	// CatchUp marks the build that then adds the follower's blocks to the rescan's graph.
	CatchUp bool `json:",omitempty"`
	// Request sums up what a scan was asked for, so that a later job can tell
	// whether it may take the build over.
	Request string
	// Base is the graph beneath the new layer, which may have no blocks.
	Base                   *graph.Manifest
	Ranges                 []Range
	Partitions, FirstShard int
	// Dir holds the block files. Blocks counts those of the new layer, and Chain
	// is a hash of their hashes and heights.
	Dir    string
	Blocks int
	Chain  string
	// Replaced is what the layers that the build makes again add up to.
	Replaced *schema.Counts
	// Whole is the manifest that a replay mends, and Kept marks the partitions
	// that a Reindex need not write.
	Whole *graph.Manifest
	Kept  []bool

	// Results holds the committed results of the stages so far, by task.
	Results map[Stage][]Result `json:"-"`
}

// Range is a segment of the new layer. Its attempts are blank until written.
type Range struct {
	graph.Segment
	// Parts are the small segments that a compaction joins into this one.
	Parts []graph.Segment `json:",omitempty"`
}

// Result is what a task's committed attempt left behind.
type Result struct {
	Attempt string
	Files   map[string]int `json:",omitempty"` // how many it sent to each channel
	Counts  schema.Counts  `json:",omitzero"`
	// Coordinators are the addresses of CoinJoin coordinators that a join met.
	Coordinators []uint64 `json:",omitempty"`
	Planned      *Planned `json:",omitempty"`
}

// Planned is the result of the Plan stage.
type Planned struct {
	Build string
	// Resumed says that the build is an earlier job's, and More that the source
	// has grown past it since.
	Resumed, More  bool
	Added, Removed int64
	// Compacting says that the resumed build is a compaction.
	Compacting bool `json:",omitempty"`
	// Beside is as in Build.
	Beside   bool `json:",omitempty"`
	Warnings []string
}

// Task is a unit of work as it travels to a worker.
type Task struct {
	Job, Build string
	Stage      Stage
	Index      int
	// Input is what the stage needs beside the build, in the stage's own encoding.
	Input []byte
	// Express sends the task past those of large builds.
	Express bool `json:",omitempty"`
	// Trace ties the task's span to its stage's.
	Trace map[string]string `json:",omitempty"`
}

// Key names the task within the catalog and the queue.
func (t *Task) Key() string { return fmt.Sprintf("%s.%s.%d", t.Build, t.Stage, t.Index) }

// NewID returns a name that is never used twice.
func NewID() string { return strings.ToLower(rand.Text()[:12]) }

// Tasks counts a stage's tasks.
func (b *Build) Tasks(stage Stage) int {
	switch stage {
	case Parse:
		return len(b.Ranges)
	case Join, Index:
		return b.Partitions
	case Link, Classify, Project:
		return b.Links().Buckets()
	default:
		return 1
	}
}

// From is the lowest height of the new layer.
func (b *Build) From() int64 { return b.Ranges[0].From }

// To is the highest height of the new layer.
func (b *Build) To() int64 { return b.Ranges[len(b.Ranges)-1].To }

// Bytes is the size of the new layer's blocks.
func (b *Build) Bytes() (sum int64) {
	for i := range b.Ranges {
		sum += b.Ranges[i].Bytes
	}
	return sum
}

// Stored reports whether a range's segment was there before the build.
func (b *Build) Stored(r int) bool { return b.Ranges[r].Attempts[schema.Parser] != "" }

// Segment gives a range's segment, with the attempts committed so far.
func (b *Build) Segment(r int) *graph.Segment {
	s, bucket := b.Ranges[r].Segment, b.Links().BucketOf(r)
	if b.Stored(r) {
		return &s
	}
	attempt := func(stage Stage, task int) string {
		if results := b.Results[stage]; results != nil {
			return results[task].Attempt
		}
		return ""
	}
	if joined := attempt(Project, bucket); b.Kind == Compact {
		s.Attempts = [...]string{joined, joined, joined}
	} else {
		s.Attempts = [...]string{attempt(Parse, r), attempt(Link, bucket), attempt(Classify, bucket)}
	}
	return &s
}

// Router finds the range that holds a position of the new layer.
type Router struct {
	from   int64
	ranges []uint16
}

// Router indexes the ranges by height.
func (b *Build) Router() Router {
	router := Router{b.From(), make([]uint16, b.To()-b.From()+1)}
	for r := range b.Ranges {
		for h := b.Ranges[r].From; h <= b.Ranges[r].To; h++ {
			router.ranges[h-router.from] = uint16(r)
		}
	}
	return router
}

// Range is the range that holds p.
func (r Router) Range(p schema.Pos) int { return int(r.ranges[p.Height()-r.from]) }

// Manifest describes the graph that the build leaves, once every stage has its results.
func (b *Build) Manifest() (*graph.Manifest, error) {
	m := *cmp.Or(b.Whole, b.Base)
	if len(b.Ranges) == 0 {
		return &m, nil
	}
	m.Segments, m.Layers = slices.Clone(m.Segments), slices.Clone(m.Layers)
	if b.Kind == Reparse {
		for r := range b.Ranges {
			m.Segments[r] = *b.Segment(r)
		}
		return &m, nil
	}
	layer := graph.Layer{From: b.From(), To: b.To(), FirstShard: b.FirstShard, Late: b.Kind == Compact || !b.Base.Empty()}
	for _, results := range b.Results {
		for _, result := range results {
			layer.Counts.Add(result.Counts, 1)
		}
	}
	if b.Replaced != nil && layer.Counts != *b.Replaced {
		return nil, fmt.Errorf("blocks %d to %d no longer give their digest, as when the source has changed; run `assay scan --rescan`", layer.From, layer.To)
	}
	layer.Partitions = graph.Column(b.Results[Index], func(r *Result) string { return r.Attempt })
	if b.Kind == Reindex {
		old := &m.Layers[len(b.Base.Layers)]
		for p, kept := range b.Kept {
			if kept {
				layer.Partitions[p] = old.Partitions[p]
			}
		}
		old.Partitions = layer.Partitions
		return &m, nil
	}
	m.Layers = append(m.Layers, layer)
	for r := range b.Ranges {
		m.Segments = append(m.Segments, *b.Segment(r))
	}
	return &m, nil
}

// Label names a stage of the build in a job's record.
func (b *Build) Label(stage Stage) string {
	switch {
	case b.CatchUp:
		return "catch-up-" + string(stage)
	case b.Kind == Scan:
		return string(stage)
	}
	return string(b.Kind) + "-" + string(stage)
}
