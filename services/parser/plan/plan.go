// Package plan is the stage that turns a request into a build: it surveys the
// source, compares it with the stored graph, and cuts the new blocks into ranges.
package plan

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sort"

	"github.com/assay-btc/assay/internal/build"
	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/settings"
	"github.com/assay-btc/assay/internal/words"
	"github.com/assay-btc/assay/services/parser/source"
)

// Request is what a scan is asked to do.
type Request struct {
	Source             string
	From, To           int64 // -1 if not given
	Network            string
	Rescan, Disposable bool
	// Shards is 0 if not given. A first scan then takes DefaultShards.
	Shards, DefaultShards int
	RangeBytes            int64
	Settings              map[string]string
	// Over names the manifest of the stored graph.
	Over string
	// CatchUp is as in build.Build.
	CatchUp bool
	// Lost, if not empty, asks for a replay of these segments instead of a scan.
	Lost []int
	// Access is the parser's own, and never travels with a request.
	Access *source.Access `json:"-"`
}

// ErrConflict is a request that the stored graph cannot take without a rescan.
var ErrConflict = errors.New("add --rescan to build the graph anew")

// ErrOccupied is a trial on a store that is in real use.
var ErrOccupied = errors.New("give the demo a folder of its own with --data")

// Plan is a build with the blocks of each of its ranges.
type Plan struct {
	build.Planned
	New    *build.Build // nil if the pending build goes on
	Blocks [][]source.Location
}

// Make plans a scan onto the graph that v shows. If pending, the build that an
// earlier job left, was making the start of the same thing, it goes on.
func Make(ctx context.Context, req Request, v *graph.View, pending *build.Build, progress func(done, total int64)) (*Plan, error) {
	if len(req.Lost) > 0 {
		return replay(ctx, req, v, progress)
	}
	if !v.Empty() && req.Source != v.Source.Path {
		if req.Disposable && !v.Source.Disposable {
			return nil, fmt.Errorf("this store has a graph of %s; %w", v.Source.Path, ErrOccupied)
		}
		req.Rescan = req.Rescan || v.Source.Disposable
	} else if v.Source.Disposable {
		req.Disposable = true // else the demo's graph would lose its labels, and pass for a real one
	}
	generation, err := req.generation(v.Manifest)
	if err != nil {
		return nil, err
	}
	var stored *source.Stored
	if !req.Rescan && !v.Empty() {
		stored = describe(v, req.Source)
	}
	survey, err := source.Survey(ctx, source.Request{Path: req.Source, From: req.From, To: req.To, Network: req.Network, Progress: progress, Access: req.Access}, stored)
	if err != nil {
		return nil, err
	}
	p := &Plan{Planned: build.Planned{Warnings: survey.Warnings}}
	generation.Network = survey.Network
	base := &graph.Manifest{Format: graph.Format, Generation: generation}
	if stored != nil && !survey.Rebuild {
		if base, err = v.RolledBack(ctx, survey.Keep); err != nil {
			return nil, err
		}
		p.Removed = v.Counts().Blocks - base.Counts().Blocks
	}
	base.Source = graph.Source{Path: req.Source, Disposable: req.Disposable, Settled: graph.Column(survey.Settled, func(m *source.FileMark) graph.FileMark { return graph.FileMark(*m) })}

	b := &build.Build{ID: build.NewID(), Kind: build.Scan, Over: req.Over, CatchUp: req.CatchUp, Base: base, Dir: survey.Dir, Blocks: len(survey.Blocks)}
	over := b.Over
	if b.Beside = req.Rescan && !v.Empty(); b.Beside {
		over = "any graph"
	}
	b.Request = fmt.Sprint(over, b.Dir, base.Network, base.Height(), base.Shards, string(base.Settings), req.RangeBytes)
	if continues(pending, b, survey.Blocks) {
		p.Resumed, p.More = true, pending.Blocks < b.Blocks
		b = pending
	} else if p.New = b; b.Blocks > 0 {
		if err := cut(b, survey.Blocks, req.RangeBytes); err != nil {
			return nil, err
		}
	}
	p.Build, p.Added, p.Beside = b.ID, int64(b.Blocks), b.Beside
	p.Blocks = graph.Column(b.Ranges, func(r *build.Range) []source.Location { return within(survey.Blocks, r) })
	if warning := pruning(survey); warning != "" && b.Blocks > 0 {
		p.Warnings = append(p.Warnings, warning)
	}
	return p, nil
}

func within(blocks []source.Location, r *build.Range) []source.Location {
	below := func(height int64) int {
		return sort.Search(len(blocks), func(i int) bool { return blocks[i].Height >= height })
	}
	return blocks[below(r.From):below(r.To+1)]
}

// generation describes a new generation, should the scan need one.
func (req *Request) generation(m *graph.Manifest) (g graph.Generation, err error) {
	g = graph.Generation{ID: build.NewID(), Shards: cmp.Or(req.Shards, m.Shards, req.DefaultShards), Seed: schema.Seed(rand.Uint64())}
	if g.Settings, err = settings.Change(m.Settings, req.Settings); err != nil || req.Rescan || m.Empty() {
		return g, err
	}
	if g.Shards != m.Shards {
		return g, fmt.Errorf("the graph has %s, not %d; %w", words.Counted(m.Shards, "shard"), g.Shards, ErrConflict)
	}
	if current, err := settings.Change(m.Settings, nil); err != nil || !bytes.Equal(g.Settings, current) {
		return g, errors.Join(err, fmt.Errorf("the graph was built with other settings; %w", ErrConflict))
	}
	return g, nil
}

func continues(pending, b *build.Build, blocks []source.Location) bool {
	if pending == nil || pending.Request != b.Request || pending.Blocks == 0 || pending.Blocks > len(blocks) {
		return false
	}
	return fingerprint(blocks[:pending.Blocks]) == pending.Chain
}
