package store

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/assay-btc/assay/internal/catalog"
	"github.com/assay-btc/assay/internal/relays"
)

// lingering is how long an expired row may wait for the rest of its part.
const lingering = 3600

// writer is the one process that may change the store.
type writer struct {
	Store
	lease *catalog.Lease
}

func (s Store) write(ctx context.Context, change func(*writer) error) error {
	lease, err := s.Catalog.Lease(ctx, "relays")
	if err != nil {
		return err
	}
	defer lease.Release(ctx)
	if err = change(&writer{s, lease}); errors.Is(err, jetstream.ErrMsgNotFound) {
		return errDamaged
	}
	return err
}

type hour struct {
	listener string
	number   int64
}

func hourOf(r relays.Record) hour { return hour{r.Listener, r.Seen / hourMs} }

// order puts first, of a transaction's rows, the one to keep: the earliest, and then the shortest lived.
func order(a, b row) int {
	if c := bytes.Compare(a.Tx[:], b.Tx[:]); c != 0 {
		return c
	}
	return cmp.Or(cmp.Compare(a.Seen, b.Seen), cmp.Compare(a.expires, b.expires), strings.Compare(a.Peer, b.Peer))
}

func distinct(rows []row) []row {
	slices.SortFunc(rows, order)
	return slices.CompactFunc(rows, func(a, b row) bool { return a.Tx == b.Tx })
}

// Add stores records until keep after they were seen, and counts the new ones
// and those that are too old. Adding them again changes nothing.
func (s Store) Add(ctx context.Context, records []relays.Record, keep time.Duration) (added, expired int64, err error) {
	hours := map[hour][]row{}
	for _, r := range records {
		// A clock that runs ahead does not lengthen a record's life.
		if expires := min(r.Seen/1000, s.Now.Unix()) + int64(keep/time.Second); expires > s.Now.Unix() {
			hours[hourOf(r)] = append(hours[hourOf(r)], row{r, expires})
		} else {
			expired++
		}
	}
	if len(hours) == 0 {
		return 0, expired, nil
	}
	err = s.write(ctx, func(w *writer) error {
		heads, err := w.heads(ctx)
		inTime := slices.SortedFunc(maps.Keys(hours), func(a, b hour) int { return cmp.Compare(a.number, b.number) })
		for i := 0; i < len(inTime) && err == nil; i++ {
			var n int64
			n, err = w.merge(ctx, slices.DeleteFunc(slices.Clone(heads), func(h *head) bool { return inTime[i] != hour{h.Listener, h.Hour} }), distinct(hours[inTime[i]]))
			added += n
		}
		return err
	})
	return added, expired, err
}

// merge adds rows to their hour. It rewrites only the parts that have room, or a row that gives way.
func (w *writer) merge(ctx context.Context, heads []*head, rows []row) (added int64, err error) {
	var old []*head
	var kept, better []row
	for _, h := range heads {
		p, err := w.load(ctx, h)
		if err != nil {
			return 0, err
		}
		before := len(better)
		rows = slices.DeleteFunc(rows, func(r row) bool {
			stored, found := p.find(&r.Tx, w.Now.Unix())
			if found && order(r, stored) < 0 {
				better = append(better, r)
			}
			return found
		})
		if len(better) > before || h.Rows < maxRows {
			old, kept = append(old, h), append(kept, p.live(w.Now.Unix())...)
		}
	}
	if len(rows)+len(better) == 0 {
		return 0, nil
	}
	if len(old) > 0 {
		return int64(len(rows)), w.replace(ctx, old, distinct(slices.Concat(kept, better, rows)))
	}
	return int64(len(rows)), w.replace(ctx, nil, rows)
}

// replace writes sorted rows of one hour, and only then erases the old parts.
func (w *writer) replace(ctx context.Context, old []*head, rows []row) (err error) {
	for len(rows) > 0 {
		if err := w.lease.Renew(ctx); err != nil {
			return err
		}
		h, data, rest := encode(rows)
		key := fmt.Sprintf("%010d-%s", min(h.Expires.To, h.Expires.From+lingering), rand.Text())
		if h.RowsSeq, err = w.Catalog.PutBulk(ctx, rowStream, key, data); err != nil {
			return err
		}
		if _, err := w.Catalog.PutBulk(ctx, headStream, key, h.marshal()); err != nil {
			return err
		}
		rows = rest
	}
	for _, h := range old {
		if err := w.erase(ctx, headStream, h.seq); err != nil {
			return err
		}
		if err := w.erase(ctx, rowStream, h.RowsSeq); err != nil {
			return err
		}
	}
	return nil
}

func (w *writer) erase(ctx context.Context, name string, seq uint64) error {
	stream, err := w.Catalog.Bulk(ctx, name)
	if err = cmp.Or(err, w.lease.Renew(ctx)); err != nil || stream == nil {
		return err
	}
	if name == headStream {
		return stream.SecureDeleteMsg(ctx, seq)
	}
	return stream.DeleteMsg(ctx, seq)
}
