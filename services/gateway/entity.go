package gateway

import (
	"context"
	"errors"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/script"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/detector/mixer"
	"github.com/assay-btc/assay/services/grapher/entity"
)

const defaultMembers = 10

// entityQuery is a request about one entity.
type entityQuery struct {
	*query
	req      *assayv1.GetEntityRequest
	grouping *grouping
	entity   *entity.Entity
	borne    map[schema.Pos]*borneLabels
	answer   *assayv1.Entity
}

// GetEntity implements the RPC.
func (s *Server) GetEntity(ctx context.Context, req *assayv1.GetEntityRequest) (*assayv1.Entity, error) {
	choice, err := LayersOf(req)
	if err != nil {
		return nil, invalid(err)
	}
	return read(ctx, s, func(q *query) (*assayv1.Entity, error) {
		name, at, err := q.findAddress(ctx, req.GetAddress())
		if err != nil {
			return nil, err
		}
		var other schema.Pos
		if req.GetWhy() != "" {
			if _, other, err = q.findAddress(ctx, req.GetWhy()); err != nil {
				return nil, err
			}
		}
		set, err := q.labelSet(ctx)
		if err != nil {
			return nil, err
		}
		e := &entityQuery{query: q, req: req, answer: &assayv1.Entity{
			Address: name, Seen: at != 0, LeadsChecked: true, Height: q.Height(), PartialHistory: q.Partial(), LabelsVersion: nullIfEmpty(set.Version()),
		}}
		if e.grouping, err = q.groupingOf(ctx, choice); err != nil {
			return nil, err
		}
		if at == 0 {
			key, _ := script.ParseAddress(name, q.params) // it has been parsed
			e.setLabels(summarise(set.Of(key)))
		} else if err := e.describe(ctx, at); err != nil {
			return nil, err
		}
		if err := e.addPath(ctx, at, other); err != nil {
			return nil, err
		}
		return e.answer, e.addLayers(ctx, at)
	})
}

func (e *entityQuery) describe(ctx context.Context, address schema.Pos) (err error) {
	if e.entity, err = e.grouping.Of(ctx, address); err != nil {
		return err
	}
	names, err := e.names(ctx, []schema.Pos{e.entity.ID})
	if err != nil {
		return err
	}
	e.answer.Id, e.answer.Size = &names[0], e.entity.Size
	if e.borne, err = e.labelsByEntity(ctx, e.grouping); err != nil {
		return err
	}
	e.setLabels(e.borne[e.entity.ID])
	if e.answer.Leads, e.answer.LeadsChecked, err = e.leads(ctx, e.grouping, e.entity.ID, e.entity.Size); err != nil {
		return err
	}
	if err := e.addMembers(ctx); err != nil {
		return err
	}
	if err := e.addHint(ctx); err != nil {
		return err
	}
	return e.addTotals(ctx)
}

func (e *entityQuery) setLabels(b *borneLabels) {
	e.answer.Labels, e.answer.LabelCount, e.answer.LabelsConflict = b.messages(maxEntityLabels)
}

// addMembers leaves out scripts that have no address, as the size does.
func (e *entityQuery) addMembers(ctx context.Context) error {
	limit := valueOr(e.req.Limit, defaultMembers)
	from, err := parsePage(e.req.GetPage(), e.entity.ID)
	if err != nil || limit == 0 {
		return err
	}
	page, err := e.entity.Members(ctx, from, int(limit)+1)
	if errors.Is(err, entity.ErrNoMember) {
		return errBadPage
	} else if err != nil {
		return err
	}
	if len(page) > int(limit) {
		page, e.answer.NextPage = page[:limit], pageOf(page[limit])
	}
	keys, err := e.Keys(ctx, page)
	for _, address := range graph.Column(keys, func(key *[]byte) *string { return e.address(*key) }) {
		if address != nil {
			e.answer.Members = append(e.answer.Members, *address)
		}
	}
	return err
}

func (q *query) leads(ctx context.Context, g *grouping, id schema.Pos, size int64) (leads []*assayv1.Lead, checked bool, err error) {
	lead, err := g.leads.Of(ctx, &entity.Entity{Grouping: g.Grouping, ID: id, Size: size})
	if errors.Is(err, entity.ErrTooLarge) {
		return nil, false, nil
	} else if lead == nil {
		return nil, true, err
	}
	rule := mixer.RuleOf(lead.Chain)
	steps, err := q.joinSteps(ctx, []entity.Step{{Tx: mixer.FirstOf(lead.Chain), From: lead.Via, To: lead.Via}})
	if err != nil {
		return nil, false, err
	}
	return []*assayv1.Lead{{
		Kind: "mixer-service", Rule: rule.String(), Confidence: int32(q.settings.Mixer.Confidence(rule)),
		Txid: steps[0].GetTxid(), Via: steps[0].GetFrom(), Chains: lead.Chains,
	}}, true, nil
}
