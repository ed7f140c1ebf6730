package store

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/dgraph-io/badger/v4"

	"github.com/assay-btc/assay/internal/memory"
	"github.com/assay-btc/assay/internal/shards"
	"github.com/assay-btc/assay/internal/table"
)

// partKey is the Badger key of a table's part: its name below the generation,
// a zero byte and the part's number.
func partKey(local string, part int) []byte {
	return binary.BigEndian.AppendUint32(append([]byte(local), 0), uint32(part))
}

// Put implements shards.Shard.
func (s *Store) Put(_ context.Context, build, name string, parts [][]byte) error {
	s.life.RLock()
	defer s.life.RUnlock()
	generation, local, _ := strings.Cut(name, "/")
	if err := s.admit(build, parts); err != nil {
		return err
	}
	g, err := s.graph(generation, true)
	if err != nil {
		return err
	}
	return g.put(local, parts)
}

func (g *graph) put(local string, parts [][]byte) error {
	batch := g.NewWriteBatch()
	defer batch.Cancel()
	for i, part := range parts {
		if err := batch.Set(partKey(local, i), part); err != nil {
			return err
		}
	}
	if err := batch.Flush(); err != nil {
		return err
	}
	return g.View(func(txn *badger.Txn) error {
		for i, part := range parts {
			if len(part) < unmapAbove {
				continue
			}
			item, err := txn.Get(partKey(local, i))
			if err == nil {
				err = item.Value(func(logged []byte) error { memory.Unmap(logged); return nil })
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// A part of unmapAbove bytes is far above valueThreshold, so Badger lends it
// straight from its mapped value log.
const unmapAbove = 64 * valueThreshold

// Sync implements shards.Shard.
func (s *Store) Sync(_ context.Context, generation string) error {
	s.life.RLock()
	defer s.life.RUnlock()
	g, err := s.graph(generation, false)
	if err != nil {
		return err
	}
	return g.Sync()
}

// Read implements shards.Shard.
func (s *Store) Read(ctx context.Context, name string, use func([]byte) error) error {
	return s.withTables(ctx, []string{name}, func(_ int, dir *table.Directory, read table.PartReader) error {
		for part := range dir.Parts() {
			if err := errors.Join(ctx.Err(), read(part, use)); err != nil {
				return err
			}
		}
		return nil
	})
}

// Seek implements shards.Shard.
func (s *Store) Seek(ctx context.Context, seeks []shards.Seek) ([]table.Answer, error) {
	names, answers := make([]string, len(seeks)), make([]table.Answer, len(seeks))
	for i := range seeks {
		names[i] = seeks[i].Table
	}
	return answers, s.withTables(ctx, names, func(i int, dir *table.Directory, read table.PartReader) (err error) {
		answers[i], err = dir.Seek(seeks[i].Query, read)
		return err
	})
}

// withTables opens some tables of one generation in turn.
func (s *Store) withTables(ctx context.Context, names []string, use func(i int, dir *table.Directory, read table.PartReader) error) (err error) {
	if len(names) == 0 {
		return nil
	}
	s.life.RLock()
	defer s.life.RUnlock()
	generation, _, _ := strings.Cut(names[0], "/")
	g, err := s.graph(generation, false)
	if err != nil {
		return err
	}
	r := partReader{txn: g.NewTransaction(false)}
	defer r.txn.Discard()
	defer func() {
		if p := recover(); p != nil { // Badger trusts the lengths in its files
			err = fmt.Errorf("%w: %v", table.ErrDamaged, p)
		}
		if err != nil {
			err = fmt.Errorf("table %s/%s: %w", generation, r.local, err)
		}
	}()
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true)) // a mapped file may have been cut short
	for i, name := range names {
		r.local, r.item = strings.TrimPrefix(name, generation+"/"), nil
		dir, ok := s.opts.Cache.get(name)
		if !ok {
			err := r.read(0, func(part []byte) (err error) {
				dir, err = table.ParseDirectory(name, part)
				return err
			})
			if err != nil {
				return err
			}
			s.opts.Cache.put(name, dir)
		}
		if err := cmp.Or(use(i, dir, r.read), ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

// partReader reads one table at a time, and keeps hold of the last part.
type partReader struct {
	txn   *badger.Txn
	local string
	item  *badger.Item
	held  int
}

func (r *partReader) read(part int, use func([]byte) error) (err error) {
	if r.item == nil || part != r.held {
		if r.item, err = r.txn.Get(partKey(r.local, part)); err != nil {
			return fmt.Errorf("%w: part %d: %w", table.ErrDamaged, part, err)
		}
		r.held = part
	}
	return r.item.Value(use)
}
