package store

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/assay-btc/assay/internal/shards"
	"github.com/assay-btc/assay/internal/table"
)

// Salvage implements shards.Shard. It copies rather than mends, because Badger
// drops whatever follows a damaged entry when it next rewrites that file.
func (s *Store) Salvage(ctx context.Context, build, generation string, names []string) (lost []string, err error) {
	dir, err := s.path("graphs", generation)
	if err != nil {
		return nil, err
	}
	s.fence.Lock()
	defer s.fence.Unlock()
	fresh, old := dir+".fresh", dir+".old"
	if err := s.closeOthers(build); err != nil {
		return nil, err
	}
	s.life.Lock()
	s.closeGraph(generation)
	s.life.Unlock()
	if _, err := os.Stat(dir); err != nil {
		_ = os.Rename(old, dir) // it is there only after a crash between the renames below
	}
	if err := errors.Join(os.RemoveAll(fresh), os.RemoveAll(old)); err != nil {
		return nil, err
	}
	if err := s.room(flushBytes); err != nil {
		return nil, err
	}
	defer os.RemoveAll(fresh)
	db, err := openBadger(badgerOptions(fresh))
	if err != nil {
		return nil, err
	}
	lost, err = s.copyWhole(ctx, &graph{DB: db}, build, generation, names)
	if err = errors.Join(err, db.Sync(), s.close(&graph{DB: db})); err != nil {
		return nil, err
	}
	s.life.Lock()
	defer s.life.Unlock()
	s.closeGraph(generation)
	_ = os.Rename(dir, old) // it may be gone
	return lost, errors.Join(os.Rename(fresh, dir), os.RemoveAll(old))
}

// closeOthers fails unless a build is open, and closes the rest, whose tables
// a salvage drops.
func (s *Store) closeOthers(build string) error {
	if err := s.admit(build, nil); err != nil {
		return err
	}
	entries, err := os.ReadDir(filepath.Join(s.dir, "builds"))
	for _, entry := range entries {
		if entry.Name() != build {
			err = errors.Join(err, os.RemoveAll(filepath.Join(s.dir, "builds", entry.Name())))
		}
	}
	return err
}

func (s *Store) copyWhole(ctx context.Context, to *graph, build, generation string, names []string) (lost []string, err error) {
	s.life.RLock()
	_, err = s.graph(generation, false)
	s.life.RUnlock()
	if errors.Is(err, table.ErrDamaged) {
		return names, nil
	}
	for _, name := range names {
		parts, err := shards.ReadWhole(ctx, s, name)
		if errors.Is(err, table.ErrDamaged) {
			lost = append(lost, name)
			continue
		}
		if err == nil {
			err = s.admit(build, parts)
		}
		if err == nil {
			err = to.put(strings.TrimPrefix(name, generation+"/"), parts)
		}
		if err != nil {
			return nil, err
		}
	}
	return lost, nil
}
