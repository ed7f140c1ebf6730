package gateway

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/btcsuite/btcd/chaincfg/v2"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/assay-btc/assay/internal/alerts"
	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/network"
	"github.com/assay-btc/assay/internal/script"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/detector/watch"
)

func (s *Server) watcher() *watch.Reconciler {
	s.reconciler.CompareAndSwap(nil, &watch.Reconciler{Catalog: s.Catalog, Shards: s.Shards.Set})
	return s.reconciler.Load()
}

// reconcile follows a change that is stored already, so a caller that hangs up does not stop it.
func (s *Server) reconcile(ctx context.Context, stored string) error {
	if err := s.watcher().Reconcile(context.WithoutCancel(ctx)); err != nil {
		return status.Errorf(codes.Aborted, "%s, but the alerts are not up to date until the next scan: %v", stored, err)
	}
	return nil
}

// AddWatch implements the RPC.
func (s *Server) AddWatch(ctx context.Context, req *assayv1.AddWatchRequest) (*assayv1.Watch, error) {
	category, err := labels.CategoryNamed(req.GetCategory())
	if err = errors.Join(err, req.Validate()); err != nil {
		return nil, invalid(err)
	}
	_, m, err := s.Catalog.Current(ctx)
	if err != nil {
		return nil, err
	}
	var params *chaincfg.Params
	if !m.Empty() && !m.Source.Disposable {
		if params, err = network.Params(m.Network); err != nil {
			return nil, err
		}
	}
	addresses := make([]string, len(req.GetAddresses()))
	for i, text := range req.GetAddresses() {
		if addresses[i], err = spell(text, params); err != nil {
			return nil, invalid(fmt.Errorf("no watch was added: address %d, %.100q: %w", i+1, text, err))
		}
	}
	slices.Sort(addresses)
	w := alerts.Watch{Name: strings.TrimSpace(req.GetName()), Entity: req.GetEntity(), Category: string(category), Mixer: req.GetMixer(), MinSat: req.GetMinSat()}
	if len(addresses) == 0 && w.Kind() == alerts.Payment && w.MinSat == 0 {
		return nil, invalid(errors.New("name addresses, or a rule: a category, mixers or an amount"))
	}
	if w, err = s.watcher().Add(ctx, w, slices.Compact(addresses), req.From); errors.Is(err, watch.ErrTooMany) {
		return nil, status.Error(codes.FailedPrecondition, err.Error())
	} else if err != nil {
		return nil, err
	}
	return watchMessage(&w), s.reconcile(ctx, "the watch "+w.ID+" is added")
}

// spell gives an address's usual spelling. Without params, any network will do.
func spell(text string, params *chaincfg.Params) (string, error) {
	if params == nil {
		subject, err := labels.ParseAddress(text)
		if err != nil {
			return "", err
		}
		return subject.String(), nil
	}
	key, err := script.ParseAddress(text, params)
	address, _ := script.Address(key, params)
	return address, err
}

// ListWatches implements the RPC.
func (s *Server) ListWatches(ctx context.Context, req *assayv1.ListWatchesRequest) (*assayv1.ListWatchesResponse, error) {
	kept, head, err := s.alertsHead(ctx)
	if err != nil {
		return nil, err
	}
	watches, err := kept.Watches(ctx, head)
	answer := new(assayv1.ListWatchesResponse)
	for i := 0; i < len(watches) && err == nil; i++ {
		switch m := watchMessage(&watches[i]); req.GetId() {
		case m.GetId():
			m.Addresses, err = kept.Addresses(ctx, &watches[i])
			fallthrough
		case "":
			answer.Watches = append(answer.Watches, m)
		}
	}
	if err == nil && req.GetId() != "" && len(answer.Watches) == 0 {
		err = status.Error(codes.NotFound, watch.ErrNoWatch.Error())
	}
	return answer, err
}

// RemoveWatch implements the RPC.
func (s *Server) RemoveWatch(ctx context.Context, req *assayv1.RemoveWatchRequest) (*assayv1.Watch, error) {
	w, err := s.watcher().Remove(ctx, req.GetId())
	if errors.Is(err, watch.ErrNoWatch) {
		err = status.Error(codes.NotFound, err.Error())
	}
	return watchMessage(&w), err
}

func watchMessage(w *alerts.Watch) *assayv1.Watch {
	return &assayv1.Watch{
		Id: w.ID, Name: nullIfEmpty(w.Name), AddressCount: int64(w.Count), Addresses: w.Sample, Entity: w.Entity,
		Category: nullIfEmpty(w.Category), Mixer: w.Mixer, MinSat: w.MinSat, From: w.From, Created: w.Created,
	}
}
