// Package watch works out what the watches should have raised, and records how
// that differs from what they have. One idempotent step serves new blocks,
// reorgs, rescans, restarts and changes of the labels alike.
//
//   - reconcile.go and chain.go decide which blocks to look at
//   - payments.go, mixers.go and exposure.go find each kind of alert
//   - keys.go, index.go and kin.go know where the watched and the labelled addresses are
package watch

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/btcsuite/btcd/chaincfg/v2"

	"github.com/assay-btc/assay/internal/alerts"
	"github.com/assay-btc/assay/internal/catalog"
	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/labels/store"
	"github.com/assay-btc/assay/internal/memo"
	"github.com/assay-btc/assay/internal/network"
	"github.com/assay-btc/assay/internal/shards"
	"github.com/assay-btc/assay/internal/table"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// Reconciler is safe for concurrent use, and several processes may each run one.
type Reconciler struct {
	Catalog *catalog.Catalog
	Shards  shards.Set

	alerts memo.Cache[struct{}, *alerts.Store]
	labels memo.Cache[struct{}, *store.Store]
	mu     sync.Mutex
	lists  lists
	index  *index
}

// Store opens the watches and alerts, or returns alerts.ErrUnused.
func (r *Reconciler) Store(ctx context.Context) (*alerts.Store, error) {
	return r.alerts.Get(ctx, struct{}{}, func() (*alerts.Store, error) { return alerts.Existing(ctx, r.Catalog) })
}

// Reconcile brings the alerts up to the published graph and the current labels.
func (r *Reconciler) Reconcile(ctx context.Context) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	for {
		before, err := r.Catalog.State(ctx)
		if err != nil {
			return err
		}
		more, err := r.step(ctx)
		if errors.Is(err, table.ErrDamaged) || errors.Is(err, catalog.ErrGone) {
			// A newer revision may have freed what the step was reading.
			if after, _ := r.Catalog.State(ctx); after.Graph != before.Graph {
				continue
			}
		}
		if !errors.Is(err, alerts.ErrOvertaken) && (err != nil || !more) {
			return err
		}
	}
}

// pass is one step, on one revision of the graph and one version of the labels.
type pass struct {
	*graph.View
	params  *chaincfg.Params
	labels  *labels.Set
	store   *alerts.Store
	head    *alerts.Head
	watches []alerts.Watch
	lists   lists
	index   *index
	// from is the first block to look at for each kind of alert, and to the last for all.
	from map[string]int64
	to   int64
	// fork is the first block that a reorg replaced, or never.
	fork   int64
	wanted []*assayv1.Alert
}

// open gives nil if there is nothing to watch, or nothing to watch it in.
func (r *Reconciler) open(ctx context.Context) (p *pass, err error) {
	p = &pass{View: &graph.View{Set: r.Shards}}
	if p.store, err = r.Store(ctx); errors.Is(err, alerts.ErrUnused) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	// The head is read first. A commit then proves that no step has seen a newer
	// graph or newer labels, which this one would take for a reorg or a delisting.
	if p.head, err = p.store.Head(ctx); err != nil || p.head.Watches == "" {
		return nil, err
	}
	if _, p.Manifest, err = r.Catalog.Current(ctx); err != nil || p.Empty() {
		return nil, err
	}
	if p.params, err = network.Params(p.Network); err != nil {
		return nil, err
	}
	kept, err := r.labels.Get(ctx, struct{}{}, func() (*store.Store, error) { return store.Open(ctx, r.Catalog) })
	if err != nil {
		return nil, err
	}
	current, err := kept.Current(ctx)
	if err != nil {
		return nil, err
	}
	p.labels = current.InForce(p.Manifest).For(p.params)
	p.watches, err = p.store.Watches(ctx, p.head)
	return p, err
}

func (r *Reconciler) step(ctx context.Context) (more bool, err error) {
	p, err := r.open(ctx)
	if p == nil || err != nil {
		return false, err
	}
	old, h := p.head.Cursor, p.head
	if err := p.followChain(ctx); err != nil {
		return false, err
	}
	h.Labels, h.Rules, h.Unscreened = p.labels.Version(), fmt.Sprintf("%x", sha256.Sum256(p.Settings)), false
	relabelled, reorged := h.Labels != old.Labels, p.fork != never
	if !relabelled && !reorged && !old.Unscreened && h.Rules == old.Rules && old.Next == p.Height()+1 {
		return false, nil
	}
	if p.lists, err = p.readLists(ctx, r.lists); err != nil {
		return false, err
	}
	if p.index, err = p.indexed(ctx, r.index); err != nil {
		r.index = nil // it may be half extended
		return false, err
	}
	r.lists, r.index = p.lists, p.index
	next := min(old.Next, p.fork)
	p.from, p.to = map[string]int64{}, p.Height()
	mixers, mixersFrom, err := p.verdicts(ctx, next)
	if err != nil {
		return false, err
	}
	p.cover(alerts.Payment, next, false)
	p.cover(alerts.Category, next, relabelled)
	p.cover(alerts.Mixer, mixersFrom, reorged || h.Rules != old.Rules)
	standing, err := p.standing(ctx, relabelled || old.Unscreened)
	if err != nil {
		return false, err
	}
	if err := p.findPayments(ctx, next, standing); err != nil {
		return false, err
	}
	if err := cmp.Or(p.findPayouts(ctx, mixers), p.findExposure(ctx)); err != nil {
		return false, err
	}
	slices.SortStableFunc(p.wanted, func(a, b *assayv1.Alert) int { return cmp.Compare(a.GetHeight(), b.GetHeight()) })
	if err := p.store.Settle(ctx, h, standing, p.wanted, p.why); err != nil {
		return false, err
	}
	h.Next = p.to + 1
	return p.to < p.Height(), p.store.Commit(ctx, h)
}

// cover has a kind looked for from a block on, or in all that its watches cover.
func (p *pass) cover(kind string, from int64, all bool) {
	if all {
		from = 0
	}
	for i := range p.watches {
		if w := &p.watches[i]; w.Kind() == kind {
			start := max(from, w.From)
			if other, ok := p.from[kind]; !ok || start < other {
				p.from[kind] = start
			}
		}
	}
}

// standing reads the alerts that this pass is to judge. It also decides whether
// to screen, which a reorg calls for if it took an exposure's transaction.
func (p *pass) standing(ctx context.Context, screen bool) (map[string]*assayv1.Alert, error) {
	if !screen && p.fork != never {
		shaken, err := p.store.Standing(ctx, p.head, map[string]int64{alerts.Exposure: p.fork})
		if screen = len(shaken) > 0; err != nil {
			return nil, err
		}
	}
	if screen {
		p.from[alerts.Exposure] = 0
	}
	standing, err := p.store.Standing(ctx, p.head, p.from)
	starts := map[string]int64{}
	for _, w := range p.watches {
		starts[w.ID] = w.From
	}
	maps.DeleteFunc(standing, func(_ string, a *assayv1.Alert) bool {
		start, watched := starts[a.GetWatchId()]
		return !watched || a.GetKind() != alerts.Exposure && a.GetHeight() < start
	})
	return standing, err
}

// why gives the reason to retract an alert that was not found again.
func (p *pass) why(a *assayv1.Alert) string {
	switch height := a.GetHeight(); {
	case a.Height != nil && height >= p.fork:
		return "reorg"
	case a.Height != nil && (height < p.From() || height > p.Height()), a.GetKind() == alerts.Payment:
		return "" // a graph that knows less than an earlier one disproves nothing
	case a.GetKind() == alerts.Mixer:
		return "verdict"
	}
	return "labels"
}
