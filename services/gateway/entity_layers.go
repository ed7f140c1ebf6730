package gateway

import (
	"context"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/memo"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/settings"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/grapher/entity"
	"github.com/assay-btc/assay/services/grapher/layers"
)

const (
	keptLayerings = 2
	keptTotals    = 64
	maxRefusals   = 100
)

// grouping is an entity.Grouping with what has been derived from it.
type grouping struct {
	entity.Grouping
	leads  entity.Leads
	labels memo.Cache[string, map[schema.Pos]*borneLabels]
	totals memo.Cache[entity.Entity, *entity.Totals]
}

type layering struct {
	labelsVersion string
	layers.Choice
}

// groupings holds those of one revision.
type groupings struct {
	plain   *grouping
	layered memo.Cache[layering, *grouping]
	// applying lets one request at a time take the memory that layers need.
	applying chan struct{}
}

func (p *pinnedGraph) openGroupings() {
	p.groupings = &groupings{plain: p.newGrouping(nil), applying: make(chan struct{}, 1)}
	p.groupings.layered.Size = keptLayerings
}

func (p *pinnedGraph) newGrouping(layered *layers.Result) *grouping {
	g := &grouping{Grouping: entity.Grouping{View: p.View, Layered: layered}}
	g.leads.Grouping, g.leads.Rule, g.totals.Size = g.Grouping, p.settings.Mixer, keptTotals
	return g
}

// LayersOf reads a request's choice of layers.
func LayersOf(req *assayv1.GetEntityRequest) (layers.Choice, error) {
	s := layers.Defaults()
	s.Large, s.RoundSat = valueOr(req.Large, s.Large), valueOr(req.RoundSat, s.RoundSat)
	s.PeelRatio, s.PayoutAbove = valueOr(req.PeelRatio, s.PeelRatio), valueOr(req.PayoutAbove, s.PayoutAbove)
	return layers.Choose(req.GetLayers(), s)
}

func (q *query) groupingOf(ctx context.Context, choice layers.Choice) (*grouping, error) {
	if len(choice.Rules()) == 0 {
		return q.groupings.plain, nil
	}
	placed, err := q.placedLabels(ctx)
	if err != nil {
		return nil, err
	}
	return q.groupings.layered.Get(ctx, layering{placed.Version(), choice}, func() (*grouping, error) {
		select {
		case q.groupings.applying <- struct{}{}:
			defer func() { <-q.groupings.applying }()
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		result, err := layers.Apply(ctx, q.View, q.settings.Entities, placed, choice)
		return q.newGrouping(result), err
	})
}

func (e *entityQuery) addLayers(ctx context.Context, address schema.Pos) (err error) {
	r := e.grouping.Layered
	if r == nil {
		return nil
	}
	stamp := &assayv1.AppliedLayers{Version: layers.Version, Entities: r.Entities, Disputed: r.Disputed}
	for _, rule := range r.Rules() {
		stamp.Applied = append(stamp.Applied, &assayv1.AppliedLayer{
			Name: rule.String(), Merges: r.Merges[rule], RefusedBothLarge: r.RefusedLarge[rule], RefusedDifferentLabels: r.RefusedLabelled[rule],
		})
	}
	e.answer.Layers = stamp
	if stamp.Settings, err = settings.Struct(r.Settings); err != nil || address == 0 {
		return err
	}
	refusals := r.Refusals(address)
	stamp.KeptApart, refusals = int64(len(refusals)), refusals[:min(len(refusals), maxRefusals)]
	steps, err := e.joinSteps(ctx, graph.Column(refusals, func(r *layers.Refusal) entity.Step {
		return entity.Step{From: r.From, To: r.To, Tx: r.Tx, Rule: r.Rule.String()}
	}))
	for i, step := range steps {
		stamp.Refusals = append(stamp.Refusals, &assayv1.RefusedMerge{Step: step, Reason: refusals[i].Reason})
	}
	return err
}
