// Package deliver sends the log of alerts to the receivers that the operator
// configured: in order, at least once, and apart from every scan. Each receiver
// has its own stored progress, so one that is down holds up nothing else.
package deliver

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/assay-btc/assay/internal/alerts"
	"github.com/assay-btc/assay/internal/catalog"
	"github.com/assay-btc/assay/internal/memo"
	"github.com/assay-btc/assay/internal/render"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

const (
	pollEvery   = 200 * time.Millisecond
	saveEvery   = time.Second
	sendTimeout = 15 * time.Second
	// A lease outlasts the longest time between two saves.
	lease                  = 30 * time.Second
	firstPause, worstPause = time.Second, time.Minute
)

// Service delivers to some receivers.
type Service struct {
	Catalog   *catalog.Catalog
	Receivers []Receiver
	Log       *slog.Logger
	// Shared says that other processes may serve the same receivers, and take turns with this one.
	Shared bool

	store memo.Cache[struct{}, *alerts.Store]
}

// Start delivers until stop, which gives each receiver a last try of at most grace.
func (s *Service) Start() (stop func(grace time.Duration)) {
	ctx, cancel := context.WithCancel(context.Background())
	ending, holder := make(chan struct{}), rand.Text()
	var running sync.WaitGroup
	for _, r := range s.Receivers {
		running.Go(func() { (&sender{Service: s, Receiver: r, holder: holder}).run(ctx, ending) })
	}
	return func(grace time.Duration) {
		defer cancel()
		defer time.AfterFunc(grace, cancel).Stop()
		close(ending)
		running.Wait()
	}
}

// Last gives the sequence of the newest event.
func (s *Service) Last(ctx context.Context) (int64, error) {
	_, head, err := s.head(ctx)
	if err != nil {
		return 0, err
	}
	return head.Last(), nil
}

func (s *Service) head(ctx context.Context) (*alerts.Store, *alerts.Head, error) {
	store, err := s.store.Get(ctx, struct{}{}, func() (*alerts.Store, error) { return alerts.Existing(ctx, s.Catalog) })
	if errors.Is(err, alerts.ErrUnused) {
		return nil, new(alerts.Head), nil
	} else if err != nil {
		return nil, nil, err
	}
	head, err := store.Head(ctx)
	return store, head, err
}

// sender serves one receiver.
type sender struct {
	*Service
	Receiver
	holder string
	// done is the batch at whose end the receiver was last found to be.
	done alerts.Ref
}

func (s *sender) run(ctx context.Context, ending <-chan struct{}) {
	defer s.close()
	for pause, last := time.Duration(0), false; ; {
		if err := s.round(ctx); err == nil || errors.Is(err, alerts.ErrOvertaken) {
			pause = 0
		} else if pause = min(max(2*pause, firstPause), worstPause); ctx.Err() == nil {
			s.Log.Warn("alerts were not delivered, and will be tried again", "receiver", s.name, "error", err)
		}
		if last {
			return
		}
		select {
		case <-time.After(cmp.Or(pause, pollEvery)):
		case <-ending:
			last = true
		}
	}
}

// round sends what the receiver lacks, up to the first failure.
func (s *sender) round(ctx context.Context) error {
	store, head, err := s.head(ctx)
	if err != nil || head.Newest() == s.done {
		return err
	}
	p, err := store.Progress(ctx, s.identity)
	if err != nil || s.Shared && p.Holder != s.holder && time.Now().Unix() < p.Until {
		return err
	}
	// Another process may have got further than this head, but not than one read after its progress.
	if head, err = store.Head(ctx); err != nil {
		return err
	}
	if err := store.Resume(ctx, head, p); err != nil {
		return err
	}
	if p.Sequence < head.Last() {
		err = s.sendAll(ctx, store, head, p)
	}
	if err == nil {
		s.done = head.Newest()
	}
	return err
}

func (s *sender) sendAll(ctx context.Context, store *alerts.Store, head *alerts.Head, p *alerts.Progress) error {
	var saved time.Time
	var failed error
	err := store.After(ctx, head, p.Sequence, func(a *assayv1.Alert) bool {
		if time.Since(saved) > saveEvery {
			saved = time.Now()
			p.Holder, p.Until = s.holder, saved.Add(lease).Unix()
			if failed = store.Save(context.WithoutCancel(ctx), p); failed != nil {
				return false
			}
		}
		try, cancel := context.WithTimeout(ctx, sendTimeout)
		defer cancel()
		if failed = s.send(try, a.GetId(), payload(a)); failed != nil {
			if try.Err() != nil {
				failed = errors.New("it did not take them all in time")
			}
			p.Problem = fmt.Sprintf("%s, from number %d on: %v", s.name, a.GetSequence(), failed)
			return false
		}
		p.Sequence, p.Event, p.Problem = a.GetSequence(), a.GetId(), ""
		return true
	})
	p.Holder, p.Until = "", 0
	return cmp.Or(store.Save(context.WithoutCancel(ctx), p), err, failed)
}

// payload has the shape that Standard Webhooks recommends.
func payload(a *assayv1.Alert) []byte {
	start := fmt.Appendf(nil, `{"type":"alert.%s","timestamp":%q,"data":`, a.GetEvent(), time.Unix(a.GetTime(), 0).UTC().Format(time.RFC3339))
	return append(render.JSON(start, a), '}')
}
