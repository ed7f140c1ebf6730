package gateway

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/assay-btc/assay/internal/alerts"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

const (
	defaultAlertPage = 1000
	// maxAlertsRead bounds the work of one filtered page.
	maxAlertsRead = 200_000
	// A receiver that nobody has tried for problemAge is taken to be no longer configured.
	problemAge = 24 * time.Hour
)

// alertsHead creates nothing where no watch was ever added: the head is then
// empty, and names nothing to read from the nil store.
func (s *Server) alertsHead(ctx context.Context) (*alerts.Store, *alerts.Head, error) {
	kept, err := s.watcher().Store(ctx)
	if errors.Is(err, alerts.ErrUnused) {
		return nil, new(alerts.Head), nil
	} else if err != nil {
		return nil, nil, err
	}
	head, err := kept.Head(ctx)
	return kept, head, err
}

func oneOf(name, value string, values []string) error {
	if value != "" && !slices.Contains(values, value) {
		return fmt.Errorf("%s is one of %s", name, strings.Join(values, ", "))
	}
	return nil
}

// ListAlerts implements the RPC.
func (s *Server) ListAlerts(ctx context.Context, req *assayv1.ListAlertsRequest) (*assayv1.ListAlertsResponse, error) {
	var address string
	err := cmp.Or(req.Validate(), oneOf("kind", req.GetKind(), alerts.Kinds), oneOf("event", req.GetEvent(), alerts.Events))
	if err == nil && req.GetAddress() != "" {
		address, err = spell(req.GetAddress(), nil)
	}
	if err != nil {
		return nil, invalid(err)
	}
	answer := &assayv1.ListAlertsResponse{NextAfter: req.GetAfter()}
	kept, head, err := s.alertsHead(ctx)
	if kept == nil || err != nil {
		return answer, err
	}
	fits := func(asked, has string) bool { return asked == "" || asked == has }
	err = kept.After(ctx, head, req.GetAfter(), func(a *assayv1.Alert) bool {
		if fits(req.GetWatchId(), a.GetWatchId()) && fits(req.GetKind(), a.GetKind()) && fits(req.GetEvent(), a.GetEvent()) && fits(address, a.GetAddress()) {
			answer.Alerts = append(answer.Alerts, a)
		}
		answer.NextAfter = a.GetSequence()
		return len(answer.Alerts) < int(cmp.Or(req.GetLimit(), defaultAlertPage)) && answer.NextAfter-req.GetAfter() < maxAlertsRead
	})
	if answer.More = answer.NextAfter < head.Last(); err == nil && !answer.More {
		answer.DeliveryProblems, err = kept.Problems(ctx, time.Now().Add(-problemAge).Unix())
	}
	return answer, err
}
