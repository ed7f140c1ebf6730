// Package measures is the study that takes every graph measure of a chain's
// addresses, entities or transactions.
package measures

import (
	"context"
	"errors"
	"fmt"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/measure"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/graphs"
	"github.com/assay-btc/assay/services/trainer/study"
)

const maxTop = 1000

// Settings is the study's.
type Settings struct {
	Of graphs.Kind `json:"of"`
	// Top is how many nodes the summary lists.
	Top int `json:"top"`
	// Table says whether to store a row for each node.
	Table bool `json:"table"`
	// MemoryMiB limits the graph. 0 is half of the machine's or container's memory, and all of that is the most.
	MemoryMiB uint32 `json:"memory_mib"`
}

// Defaults gives the settings that nothing has changed.
func Defaults() Settings { return Settings{Of: graphs.Entities, Top: 10, Table: true} }

// Validate checks them.
func (s Settings) Validate() error {
	return errors.Join(study.Within("top", s.Top, 0, maxTop), s.Of.Validate())
}

// Kind runs the study.
var Kind = study.KindOf(Defaults, run)

// measured is a graph with its measures, by node.
type measured struct {
	*graphs.Graph
	rank, change                       []float32
	component, core, colour, community []int32
	distance, downstream               []int32 // nil without starts
	triangles                          []int64
	modularity                         float64
}

func run(ctx context.Context, w *study.Work, s Settings) error {
	pin, err := w.Graph()
	if err != nil {
		return err
	}
	req, result := w.Study.GetRequest(), &assayv1.MeasureStudy{Of: string(s.Of)}
	if result.From, result.To, err = w.Heights(pin); err != nil {
		return err
	}
	names, err := newNamer(pin, s.Of)
	if err != nil {
		return err
	}
	starts, err := names.find(ctx, req.GetStarts())
	if err != nil {
		return err
	}
	m := new(measured)
	err = pin.Read(ctx, func(v *graph.View) (err error) {
		m.Graph, err = graphs.Build(ctx, v, s.Of, result.GetFrom(), result.GetTo(), int(s.MemoryMiB))
		return err
	})
	if err != nil {
		return err
	}
	sources := make([]int32, len(starts))
	for i, start := range starts {
		var found bool
		if sources[i], found = m.Node(start); !found {
			return fmt.Errorf("start %d, %s, does not appear in blocks %d to %d", i+1, req.GetStarts()[i], result.GetFrom(), result.GetTo())
		}
	}
	if err := m.take(ctx, sources, req.GetSeed(), w.Progress); err != nil {
		return err
	}
	m.summarise(result)
	if result.Top, err = m.top(ctx, names, s.Top); err != nil {
		return err
	}
	w.Study.Result = &assayv1.Study_Measures{Measures: result}
	if s.Table {
		if err := m.writeTable(ctx, w, names); err != nil {
			return err
		}
	}
	return w.Draw(m.figures(s.Of)...)
}

func (m *measured) take(ctx context.Context, sources []int32, seed uint64, progress func(done, total int, unit string)) (err error) {
	g := m.Graph.Graph
	steps := []func(){
		func() { m.community, m.modularity, err = measure.Louvain(ctx, g, seed) }, // first, since it needs the most memory
		func() { m.triangles = measure.Triangles(g) },
		func() { m.colour = measure.Colours(g) },
		func() { m.core = measure.Cores(g) },
		func() { m.rank, m.change, err = measure.PageRank(ctx, g) },
		func() { m.component = measure.Components(g) },
	}
	if len(sources) > 0 {
		steps = append(steps, func() { m.distance, m.downstream = measure.Distances(g, sources), measure.Downstream(g, sources) })
	}
	for i := 0; i < len(steps) && err == nil; i++ {
		progress(i, len(steps), "measures")
		if steps[i](); err == nil {
			err = ctx.Err()
		}
	}
	return err
}
