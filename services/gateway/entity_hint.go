package gateway

import (
	"context"
	"errors"

	"github.com/btcsuite/btcd/chainhash/v2"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/relays"
	"github.com/assay-btc/assay/internal/rpc"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/settings"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/grapher/entity"
)

// An entity within cheapHint is checked unasked.
var cheapHint = entity.Limit{Addresses: 200, Transactions: 200}

// addHint does nothing for any other role than the operator's, who alone may know that there are records.
func (e *entityQuery) addHint(ctx context.Context) error {
	if rpc.CallerOf(ctx).Role != rpc.Operator {
		return nil
	}
	kept, rule, limit := e.server.relays(), relays.Default, cheapHint
	if empty, err := kept.Empty(ctx); empty {
		return err
	}
	if e.answer.FirstRelay = new(assayv1.FirstRelay); e.req.GetHint() {
		limit = askedTotals
	}
	history, err := e.entity.History(ctx, limit)
	switch tooLarge := errors.Is(err, entity.ErrTooLarge); {
	case tooLarge && e.req.GetHint():
		return status.Error(codes.OutOfRange, "the entity is too large to look for a network hint")
	case tooLarge:
		return nil
	case err != nil:
		return err
	}
	e.answer.FirstRelay.Checked = true
	spends, err := history.OwnSpends(ctx, rule.Spends)
	if err != nil || len(spends) < rule.MinAnnouncements {
		return err
	}
	details, err := graph.Get(ctx, e.View, schema.Details, spends)
	if err != nil {
		return err
	}
	sightings, err := kept.Find(ctx, graph.Column(details, func(d *schema.Detail) chainhash.Hash { return d.ID.Chain() }))
	h := rule.Judge(sightings)
	if h == nil {
		return err
	}
	settings, err := settings.Struct(rule)
	e.answer.FirstRelay.Hint = &assayv1.NetworkHint{
		Peer: h.Peer, Agree: int64(len(h.Agree)), Seen: int64(h.Seen), Announcements: int64(h.Announcements), Listeners: h.Listeners,
		Txids: graph.Column(h.Agree, (*chainhash.Hash).String), ExpectedShare: h.Expected, Chance: h.Chance,
		Rule: relays.RuleName, Version: relays.RuleVersion, Settings: settings,
	}
	return err
}
