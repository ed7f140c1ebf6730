package gateway

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/detector/trace"
)

const (
	defaultRoutes = 20
	// maxRouteEntity bounds an entity at either end of a path.
	maxRouteEntity = 2_000_000
	// No further route is listed once those so far have maxRouteSteps in all.
	maxRouteSteps = 100_000
)

// FindPaths implements the RPC.
func (s *Server) FindPaths(ctx context.Context, req *assayv1.FindPathsRequest) (*assayv1.FindPathsResponse, error) {
	options, stops, err := CheckLimits(req.GetLimits())
	if err != nil {
		return nil, invalid(err)
	}
	return read(ctx, s, func(q *query) (*assayv1.FindPathsResponse, error) {
		from, badFrom := q.party(ctx, req.GetFrom(), req.GetEntities())
		to, badTo := q.party(ctx, req.GetTo(), req.GetEntities())
		if err := cmp.Or(badFrom, badTo); err != nil {
			return nil, err
		}
		if from[0] == to[0] {
			return nil, invalid(errors.New("both ends are the same address or entity"))
		}
		g, err := q.ground(ctx, stops)
		if err != nil {
			return nil, err
		}
		starts, err := received(ctx, g, from, options.Period)
		if err != nil {
			return nil, err
		}
		options.Targets = make(map[schema.Pos]bool, len(to))
		for _, address := range to {
			options.Targets[address] = true
		}
		result, err := g.Trace(ctx, starts, options)
		if err != nil {
			return nil, err
		}
		answer := new(assayv1.FindPathsResponse)
		if answer.Summary, err = q.summary(ctx, g, result, options); err != nil {
			return nil, err
		}
		arrivals := slices.DeleteFunc(result.Ends, func(e trace.End) bool { return e.Reason != trace.Target })
		for _, e := range arrivals {
			answer.Arrivals, answer.ValueSat = answer.Arrivals+1, answer.ValueSat+e.Taint
		}
		steps := 0
		for _, end := range largest(arrivals, int(cmp.Or(req.GetRoutes(), defaultRoutes))) {
			route, err := q.nameRoute(ctx, result.Route(&end), &end)
			if err != nil {
				return nil, err
			}
			answer.Routes = append(answer.Routes, route)
			if steps += len(route.Steps); steps >= maxRouteSteps && int64(len(answer.Routes)) < answer.Arrivals {
				answer.Summary.Notes = append(answer.Summary.Notes, fmt.Sprintf("No further route is listed, since these have %d steps.", steps))
				break
			}
		}
		return answer, nil
	})
}

// party is an address, or all those of its entity, the oldest first.
func (q *query) party(ctx context.Context, text string, wholeEntity bool) ([]schema.Pos, error) {
	address, err := q.seenAddress(ctx, text)
	if err != nil || !wholeEntity {
		return []schema.Pos{address}, err
	}
	entity, err := q.Entities(ctx, []schema.Pos{address})
	if err != nil {
		return nil, err
	}
	members, err := q.Members(ctx, entity, maxRouteEntity+1)
	if err != nil {
		return nil, err
	}
	if len(members[0]) > maxRouteEntity {
		return nil, invalid(fmt.Errorf("an entity at the end of a path may have %d addresses; name the address alone", maxRouteEntity))
	}
	return members[0], nil
}

func (q *query) nameRoute(ctx context.Context, steps []trace.Step, end *trace.End) (*assayv1.Route, error) {
	names, err := q.nameCoins(ctx, append(graph.Column(steps, func(s *trace.Step) trace.Coin { return s.From }), end.Coin))
	if err != nil {
		return nil, err
	}
	last := names[len(steps)]
	route := &assayv1.Route{ValueSat: end.Taint, Vout: last.vout, Address: *cmp.Or(last.address, new(""))}
	for i, step := range steps { // each transaction makes the coin of the next
		route.Txids = append(route.Txids, names[i+1].txid)
		route.Steps = append(route.Steps, &assayv1.RouteStep{Txid: names[i+1].txid, Height: step.Tx.Height(), From: names[i].address, ValueSat: step.Taint})
	}
	return route, nil
}
