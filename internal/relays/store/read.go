package store

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/btcsuite/btcd/chainhash/v2"
	"golang.org/x/sync/errgroup"

	"github.com/assay-btc/assay/internal/relays"
)

// readers is how many parts are read at once.
const readers = 4

// Listener sums up one listener's records.
type Listener struct {
	Name string
	relays.Tally
	// These are Unix seconds. Expires is the last record's.
	FirstSeen, LastSeen, Expires int64
}

// Listeners come in order of name.
func (s Store) Listeners(ctx context.Context) ([]Listener, error) {
	return steadily(ctx, s, func() (all []Listener, err error) {
		heads, err := s.heads(ctx)
		if err == nil {
			heads, err = s.recount(ctx, heads)
		}
		byName := map[string][]*head{}
		for _, h := range heads {
			byName[h.Listener] = append(byName[h.Listener], h)
		}
		for _, name := range slices.Sorted(maps.Keys(byName)) {
			l, seen := Listener{Name: name}, span{}
			for _, h := range byName[name] {
				l.Add(h.tally())
				seen, l.Expires = seen.with(h.Seen.From).with(h.Seen.To), max(l.Expires, h.Expires.To)
			}
			l.FirstSeen, l.LastSeen = seen.From/1000, seen.To/1000
			all = append(all, l)
		}
		return all, err
	})
}

// recount gives heads, good only for their counts, of the rows that have not expired.
func (s Store) recount(ctx context.Context, heads []*head) (live []*head, err error) {
	for _, h := range heads {
		if now := s.Now.Unix(); h.Expires.From > now {
			live = append(live, h)
		} else if h.Expires.To > now {
			p, err := s.load(ctx, h)
			if err != nil {
				return nil, err
			}
			h, _, _ = encode(p.live(now))
			live = append(live, h)
		}
	}
	return live, nil
}

// Find gives each transaction's sightings, in order of listener.
func (s Store) Find(ctx context.Context, txs []chainhash.Hash) ([][]relays.Sighting, error) {
	return steadily(ctx, s, func() ([][]relays.Sighting, error) {
		heads, err := s.heads(ctx)
		if err != nil {
			return nil, err
		}
		earliest, err := s.earliest(ctx, heads, txs)
		if err != nil || len(earliest) == 0 {
			return make([][]relays.Sighting, len(txs)), err
		}
		if heads, err = s.recount(ctx, heads); err != nil {
			return nil, err
		}
		ever, hours := map[string]*relays.Tally{}, map[hour]*relays.Tally{}
		for _, h := range heads {
			t := h.tally()
			count(ever, h.Listener, t)
			count(hours, hour{h.Listener, h.Hour}, t)
		}
		found := make([][]relays.Sighting, len(txs))
		for _, listener := range slices.Sorted(maps.Keys(ever)) {
			for i, tx := range txs {
				if r, seen := earliest[sighted{listener, tx}]; seen {
					found[i] = append(found[i], relays.Sighting{Record: r.Record, Ever: ever[listener], Hour: hours[hourOf(r.Record)]})
				}
			}
		}
		return found, nil
	})
}

func count[K comparable](tallies map[K]*relays.Tally, key K, t relays.Tally) {
	if tallies[key] == nil {
		tallies[key] = new(relays.Tally)
	}
	tallies[key].Add(t)
}

type sighted struct {
	listener string
	tx       chainhash.Hash
}

// earliest reads only the parts whose filters let a transaction through.
func (s Store) earliest(ctx context.Context, heads []*head, txs []chainhash.Hash) (map[sighted]row, error) {
	var mu sync.Mutex
	var group errgroup.Group
	group.SetLimit(readers)
	found := map[sighted]row{}
	for _, h := range heads {
		if h.Expires.To <= s.Now.Unix() || !slices.ContainsFunc(txs, func(tx chainhash.Hash) bool { return h.probe(&tx, false) }) {
			continue
		}
		group.Go(func() error {
			p, err := s.load(ctx, h)
			mu.Lock()
			defer mu.Unlock()
			for i := 0; i < len(txs) && err == nil; i++ {
				r, has := p.find(&txs[i], s.Now.Unix())
				if old, known := found[sighted{h.Listener, txs[i]}]; has && (!known || order(r, old) < 0) {
					found[sighted{h.Listener, txs[i]}] = r
				}
			}
			return err
		})
	}
	return found, group.Wait()
}
