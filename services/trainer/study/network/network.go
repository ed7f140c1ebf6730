// Package network spreads haircut taint from a set of seeds, and measures month
// by month the sub-networks that descend from them, after Óskarsdóttir and others (2021).
package network

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/tabular"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/graphs"
	"github.com/assay-btc/assay/services/trainer/study"
	"github.com/assay-btc/assay/services/trainer/study/nonces"
)

// Settings is the study's. docs/methods/nonces.md explains them.
type Settings struct {
	Seeds        int `json:"seeds"`
	Repeats      int `json:"repeats"`
	Sweeps       int `json:"sweeps"`
	PeriodBlocks int `json:"period_blocks"`
	Outputs      int `json:"outputs"`
	MemoryMiB    int `json:"memory_mib"`
}

// Validate checks them.
func (s Settings) Validate() error {
	return errors.Join(study.Within("seeds", s.Seeds, 1, 1e9), study.Within("repeats", s.Repeats, 1, 1000), study.Within("sweeps", s.Sweeps, 1, 100),
		study.Within("period_blocks", s.PeriodBlocks, 0, 1e9), study.Within("outputs", s.Outputs, 1, 1e6), study.Within("memory_mib", s.MemoryMiB, 0, 1e9))
}

// Kind runs the study.
var Kind = study.KindOf(func() Settings { return Settings{Seeds: 1000, Repeats: 10, Sweeps: 2, Outputs: 10_000} }, run)

// reading is all that the study takes from the shards.
type reading struct {
	*spread
	periods []study.Period
	graph   *graphs.Graph
	outputs tabular.Table
}

func run(ctx context.Context, w *study.Work, s Settings) error {
	pin, err := w.Graph()
	if err != nil {
		return err
	}
	from, to, err := w.Heights(pin)
	if err != nil {
		return err
	}
	var r reading
	if err := pin.Read(ctx, func(v *graph.View) error { return r.read(ctx, v, w, s, from, to) }); err != nil {
		return err
	}
	result := &assayv1.NetworkStudy{From: from, To: to, Transactions: int64(r.txs()), Edges: int64(r.graph.Edges()), Taints: r.byPeriod[len(r.periods)-1]}
	if result.Periods, err = (&survey{Settings: s, work: w, graph: r.graph.Graph}).run(ctx, r.spread, r.periods); err != nil {
		return err
	}
	w.Study.Result, w.Study.Notes = &assayv1.Study_Network{Network: result}, append(w.Study.Notes, r.notes()...)
	tables := []tabular.Table{measureTable(result), taintTable(result), r.outputs}
	if r.seeds == nil {
		result.Warning = new(nonces.Warning)
	} else {
		// The record has no room for both the seeds and the result.
		tables = append(tables, seedTable(w.Study.GetRequest().GetStarts(), r.seeds))
		w.Study.Request = proto.CloneOf(w.Study.GetRequest())
		w.Study.Request.Starts = nil
	}
	if err := w.CSV(tables...); err != nil {
		return err
	}
	return w.Draw(figures(result)...)
}

func (r *reading) read(ctx context.Context, v *graph.View, w *study.Work, s Settings, from, to int64) error {
	b, err := readBlocks(ctx, v, from, to)
	if err != nil {
		return err
	}
	if r.periods, err = study.Periods(b.Times, s.PeriodBlocks); err != nil {
		return err
	}
	if err := b.fit(graphs.Allowed(s.MemoryMiB)); err != nil {
		return err
	}
	var own *seeds
	if starts := w.Study.GetRequest().GetStarts(); len(starts) > 0 {
		if own, err = findSeeds(ctx, v, starts); err != nil {
			return err
		}
		if !slices.Contains(own.known, true) {
			return errors.New("the graph has none of the seeds")
		}
	}
	if r.graph, err = graphs.Build(ctx, v, graphs.Transactions, from, to, s.MemoryMiB); err != nil {
		return err
	}
	if r.spread, err = spreadTaint(ctx, v, b, own, r.periods, func(done int) { w.Progress(done, b.txs()+1, "transactions") }); err != nil {
		return err
	}
	r.outputs, err = r.holders(ctx, v, s.Outputs)
	return err
}

func (r *reading) notes() (notes []string) {
	if r.From > 1 {
		notes = append(notes, fmt.Sprintf("No taint is carried in from the blocks before %d.", r.From))
	}
	if r.guessed > 0 {
		notes = append(notes, fmt.Sprintf("Transactions that mix taint with an input of unknown value: %d. Their outputs' taint may be too high.", r.guessed))
	}
	if r.seeds != nil {
		if missing := slices.DeleteFunc(slices.Clone(r.seeds.known), func(known bool) bool { return known }); len(missing) > 0 {
			notes = append(notes, fmt.Sprintf("The graph lacks %d of the %d seeds; seeds.csv says which.", len(missing), len(r.seeds.known)))
		}
	}
	return notes
}
