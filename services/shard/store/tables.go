package store

import (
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
	return s.withTable(name, func(dir *table.Directory, read table.PartReader) error {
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
	answers := make([]table.Answer, len(seeks))
	for i, seek := range seeks {
		err := s.withTable(seek.Table, func(dir *table.Directory, read table.PartReader) (err error) {
			answers[i], err = dir.Seek(seek.Query, read)
			return err
		})
		if err = errors.Join(err, ctx.Err()); err != nil {
			return nil, err
		}
	}
	return answers, nil
}

func (s *Store) withTable(name string, use func(*table.Directory, table.PartReader) error) (err error) {
	s.life.RLock()
	defer s.life.RUnlock()
	generation, local, _ := strings.Cut(name, "/")
	g, err := s.graph(generation, false)
	if err != nil {
		return err
	}
	defer func() {
		if p := recover(); p != nil { // Badger trusts the lengths in its files
			err = fmt.Errorf("table %s: %w: %v", name, table.ErrDamaged, p)
		}
	}()
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true)) // a mapped file may have been cut short
	txn := g.NewTransaction(false)
	defer txn.Discard()
	var item *badger.Item
	held := -1
	read := func(part int, use func([]byte) error) (err error) {
		if part != held {
			if item, err = txn.Get(partKey(local, part)); err != nil {
				return fmt.Errorf("%w: part %d: %w", table.ErrDamaged, part, err)
			}
			held = part
		}
		return item.Value(use)
	}
	dir, ok := s.opts.Cache.get(name)
	if !ok {
		err = read(0, func(part []byte) (err error) {
			dir, err = table.ParseDirectory(name, part)
			return err
		})
		if err != nil {
			return fmt.Errorf("table %s: %w", name, err)
		}
		s.opts.Cache.put(name, dir)
	}
	if err := use(dir, read); err != nil {
		return fmt.Errorf("table %s: %w", name, err)
	}
	return nil
}
