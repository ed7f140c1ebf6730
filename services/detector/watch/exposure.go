package watch

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/assay-btc/assay/internal/alerts"
	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/settings"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/detector/screen"
	"github.com/assay-btc/assay/services/detector/trace"
)

// findExposure screens the watched addresses. Of several findings about one
// address and category the first counts, so the strongest come first.
func (p *pass) findExposure(ctx context.Context) error {
	_, asked := p.from[alerts.Exposure]
	if !asked || !p.labels.HasIllicit() || !slices.ContainsFunc(p.watches, func(w alerts.Watch) bool { return w.Count > 0 }) {
		return nil
	}
	p.findListed()
	addresses := slices.DeleteFunc(slices.Sorted(maps.Keys(p.index.own)), func(a schema.Pos) bool { return p.index.own[a][0].watch < 0 })
	s, err := p.screener(ctx, addresses)
	if err != nil {
		return err
	}
	entities, err := p.Entities(ctx, addresses)
	if err != nil {
		return err
	}
	var subjects []screen.Subject
	for i, address := range addresses {
		for _, l := range s.Labels.ByEntity[entities[i]] {
			for _, a := range p.exposed(p.index.own[address], l.Category, s.Settings.EntityRisk(l.Category)) {
				a.Counterparty, p.wanted = orNull(l.Via), append(p.wanted, a)
			}
		}
		if s.Illicit.Touches(address) {
			subjects = append(subjects, screen.Subject{Address: address})
		}
	}
	for some := range slices.Chunk(subjects, screen.Batch) {
		if err := p.screenSome(ctx, s, some); err != nil {
			return err
		}
	}
	return nil
}

// findListed needs no address to be on the chain.
func (p *pass) findListed() {
	for i := range p.watches {
		for _, a := range p.lists[p.listName(i)] {
			for _, l := range p.labels.Of(a.key) {
				p.wanted = append(p.wanted, p.exposed([]target{{watch: i, name: a.address}}, l.Category, 100)...)
			}
		}
	}
}

// exposed makes an alert for each watch among targets that asks for a category.
func (p *pass) exposed(targets []target, category labels.Category, risk int) (found []*assayv1.Alert) {
	for _, t := range targets {
		if t.watch < 0 || risk == 0 || !category.Illicit() {
			continue
		}
		if w := &p.watches[t.watch]; w.Category == "" || w.Category == string(category) {
			a := p.alert(w, alerts.Exposure, t.name)
			a.Category, a.Risk, found = new(string(category)), new(int32(risk)), append(found, a)
		}
	}
	return found
}

// nearCoins may be read near a few watched addresses in any graph, and more in a large one.
const nearCoins = 100_000

// screener serves only these addresses. It takes fewer hops than `assay screen` only if those reach too far.
func (p *pass) screener(ctx context.Context, addresses []schema.Pos) (*screen.Screener, error) {
	rules := screen.Defaults()
	g := &trace.Ground{View: p.View, Settings: rules.Settings}
	built, err := settings.Parse(p.Settings)
	if err == nil {
		g.Labels, err = p.labels.Place(ctx, p.View)
	}
	if err == nil {
		g.Services, err = trace.ServiceEntities(ctx, p.View, g.Labels)
	}
	if err == nil {
		g.Mixers, err = trace.FindMixers(ctx, p.View, &built.Mixer)
	}
	if err != nil {
		return nil, err
	}
	listing, err := screen.List(ctx, g)
	if err != nil {
		return nil, err
	}
	s := &screen.Screener{Ground: g, Settings: &rules, Hops: screen.DefaultHops, IllicitOnly: true}
	if len(addresses) <= screen.FewSubjects {
		subjects := graph.Column(addresses, func(a *schema.Pos) screen.Subject { return screen.Subject{Address: *a} })
		if s.Illicit, _, err = listing.Near(ctx, g, &rules, s.Hops, subjects, max(nearCoins, int(p.Counts().Txs/4))); !errors.Is(err, screen.ErrTooFar) {
			return s, err
		}
	}
	for ; ; s.Hops-- {
		if s.Illicit, err = listing.Prepare(ctx, g, &rules, s.Hops); !errors.Is(err, screen.ErrTooWide) || s.Hops == 0 {
			return s, err
		}
	}
}

func (p *pass) screenSome(ctx context.Context, s *screen.Screener, subjects []screen.Subject) error {
	results, err := s.Screen(ctx, subjects)
	if err != nil {
		return err
	}
	var hits []hit
	var coins []schema.Pos
	for i := range results {
		r := &results[i]
		for _, e := range r.Exposure {
			for _, a := range p.exposed(p.index.own[r.Address], e.Category, s.Settings.Risk(r, &e)) {
				if a.ReceivedSat = e.Value; e.Sending {
					a.ReceivedSat, a.SentSat = 0, e.Value
				}
				hits, coins = append(hits, hit{Alert: a, other: e.Other}), append(coins, e.At)
			}
		}
	}
	err = cmp.Or( // each coin is in one of the two tables
		graph.Scan(ctx, p.View, schema.Outputs, graph.Points(coins), func(i int, out *schema.Output, _ []byte) { hits[i].tx = out.Tx }),
		graph.Scan(ctx, p.View, schema.Inputs, graph.Points(coins), func(i int, in *schema.Input, _ []byte) { hits[i].tx = in.Tx }))
	if err != nil {
		return err
	}
	return p.want(ctx, hits)
}
