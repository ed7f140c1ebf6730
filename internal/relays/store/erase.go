package store

import (
	"context"
	"log/slog"
	"slices"
	"strconv"
	"time"

	"github.com/assay-btc/assay/internal/catalog"
	"github.com/assay-btc/assay/internal/relays"
)

const sweepEvery = time.Minute

// Remove erases the records of a listener and a peer, and counts those that had not expired. "" stands for any.
func (s Store) Remove(ctx context.Context, listener, peer string) (removed int64, err error) {
	named := func(p string) bool { return peer == "" || relays.Names(peer, p) }
	err = s.write(ctx, func(w *writer) error {
		heads, err := w.heads(ctx)
		if listener == "" && peer == "" { // which must work on damaged records too
			heads, _ = w.recount(ctx, heads)
			for _, h := range heads {
				removed += h.Rows
			}
			return w.eraseAll(ctx)
		}
		for i := 0; i < len(heads) && err == nil; i++ {
			if h := heads[i]; (listener == "" || h.Listener == listener) && slices.ContainsFunc(h.Peers, named) {
				var n int64
				n, err = w.drop(ctx, h, named)
				removed += n
			}
		}
		return err
	})
	return removed, err
}

// drop rewrites a part without its expired rows and those of some peers, which it counts.
func (w *writer) drop(ctx context.Context, h *head, named func(peer string) bool) (int64, error) {
	p, err := w.load(ctx, h)
	if err != nil {
		return 0, err
	}
	gone := map[string]bool{}
	for _, peer := range h.Peers {
		gone[peer] = named(peer)
	}
	live := p.live(w.Now.Unix())
	rest := slices.DeleteFunc(live, func(r row) bool { return gone[r.Peer] })
	return int64(len(live) - len(rest)), w.replace(ctx, []*head{h}, rest)
}

func (w *writer) eraseAll(ctx context.Context) error {
	heads, err := w.keys(ctx, headStream)
	if err == nil {
		err = w.eraseKeys(ctx, headStream, heads)
	}
	if err != nil {
		return err
	}
	rows, err := w.Catalog.Bulk(ctx, rowStream)
	if rows == nil {
		return err
	}
	return rows.Purge(ctx)
}

func (w *writer) eraseKeys(ctx context.Context, name string, keys []string) error {
	stream, err := w.Catalog.Bulk(ctx, name)
	for i := 0; i < len(keys) && err == nil; i++ {
		message, problem := stream.GetLastMsgForSubject(ctx, name+"."+keys[i])
		if err = problem; err == nil {
			err = w.erase(ctx, name, message.Sequence)
		}
	}
	return err
}

func (s Store) keys(ctx context.Context, name string) ([]string, error) {
	stream, err := s.Catalog.Bulk(ctx, name)
	if err != nil {
		return nil, err
	}
	return keys(ctx, stream)
}

// due gives the keys of the heads that must be swept, and of rows that have none.
func (s Store) due(ctx context.Context) (heads, strays []string, err error) {
	if strays, err = s.keys(ctx, rowStream); len(strays) == 0 {
		return nil, nil, err
	}
	if heads, err = s.keys(ctx, headStream); err != nil {
		return nil, nil, err
	}
	strays = slices.DeleteFunc(strays, func(key string) bool { _, has := slices.BinarySearch(heads, key); return has })
	n, _ := slices.BinarySearch(heads, strconv.FormatInt(s.Now.Unix()+1, 10))
	return heads[:n], strays, nil
}

// Sweep takes expired records off the disk. It reads no part unless one is due.
func (s Store) Sweep(ctx context.Context) error {
	if heads, strays, err := s.due(ctx); len(heads)+len(strays) == 0 {
		return err
	}
	return s.write(ctx, func(w *writer) error {
		heads, strays, err := w.due(ctx)
		if err != nil {
			return err
		}
		stream, err := w.Catalog.Bulk(ctx, headStream)
		if err != nil {
			return err
		}
		for _, key := range heads {
			h, err := readHead(ctx, stream, key)
			if err == nil && h.Expires.To > s.Now.Unix() {
				_, err = w.drop(ctx, h, func(string) bool { return false })
			} else if err == nil {
				err = w.replace(ctx, []*head{h}, nil)
			}
			if err != nil {
				return err
			}
		}
		return w.eraseKeys(ctx, rowStream, strays)
	})
}

// Expire sweeps before it returns, and then every minute until stop.
func Expire(ctx context.Context, c *catalog.Catalog, log *slog.Logger) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	sweep := func() {
		if err := (Store{Catalog: c, Now: time.Now()}).Sweep(ctx); err != nil && ctx.Err() == nil {
			log.Warn("expired first-relay records are still on disk", "error", err)
		}
	}
	sweep()
	done := make(chan struct{})
	go func() {
		defer close(done)
		for tick := time.Tick(sweepEvery); ; sweep() {
			select {
			case <-ctx.Done():
				return
			case <-tick:
			}
		}
	}()
	return func() { cancel(); <-done }
}
