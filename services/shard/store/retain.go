package store

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/dgraph-io/badger/v4"

	"github.com/assay-btc/assay/internal/table"
)

// Retain implements shards.Shard.
func (s *Store) Retain(_ context.Context, attempts []string, epoch int64) error {
	s.fence.Lock()
	defer s.fence.Unlock()
	if epoch < s.epoch() {
		return nil
	}
	live := map[string]map[string]bool{}
	for _, attempt := range attempts {
		generation, local, _ := strings.Cut(attempt, "/")
		if live[generation] == nil {
			live[generation] = map[string]bool{}
		}
		live[generation][local+"/"] = true
	}
	if err := os.RemoveAll(filepath.Join(s.dir, "builds")); err != nil {
		return err
	}
	s.closeUnless(live)
	entries, err := os.ReadDir(filepath.Join(s.dir, "graphs"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		if kept := live[entry.Name()]; kept != nil {
			err = errors.Join(err, s.freeAttempts(entry.Name(), kept))
		} else {
			err = errors.Join(err, os.RemoveAll(filepath.Join(s.dir, "graphs", entry.Name())))
		}
	}
	return err
}

// closeUnless also covers generations whose folders are gone, and whose open
// files still take space.
func (s *Store) closeUnless(live map[string]map[string]bool) {
	s.life.Lock()
	defer s.life.Unlock()
	for generation := range s.graphs {
		if live[generation] == nil {
			s.closeGraph(generation)
		}
	}
}

func (s *Store) freeAttempts(generation string, live map[string]bool) error {
	s.life.RLock()
	g, err := s.graph(generation, false)
	var dead [][]byte
	if err == nil {
		dead = g.attemptsBeside(live)
	}
	s.life.RUnlock()
	if errors.Is(err, table.ErrDamaged) {
		return nil // reading it says so; there is nothing to free here
	}
	if err != nil || len(dead) == 0 {
		return err
	}
	if err := s.dropPrefixes(generation, dead); err != nil {
		return err
	}
	s.life.RLock()
	defer s.life.RUnlock()
	for s.graphs != nil && s.room(2*reserve) == nil && g.RunValueLogGC(0.5) == nil { // each success frees one file
	}
	return nil
}

// dropPrefixes stops all other use, as Badger fails writes while it drops.
func (s *Store) dropPrefixes(generation string, prefixes [][]byte) error {
	s.life.Lock()
	defer s.life.Unlock()
	g, err := s.graph(generation, false)
	if err = errors.Join(err, s.room(flushBytes)); err != nil {
		return err
	}
	// Badger frees only the values whose keys it drops from disk, not from its
	// memtable. Dropping some other key is the one way to make it write that out.
	flush := []byte{0}
	if err := g.Update(func(txn *badger.Txn) error { return txn.Set(flush, nil) }); err != nil {
		return err
	}
	return errors.Join(g.DropPrefix(flush), g.DropPrefix(prefixes...))
}

// attemptsBeside lists the BUILD/ATTEMPT/ prefixes in use that are not live.
func (g *graph) attemptsBeside(live map[string]bool) (dead [][]byte) {
	txn := g.NewTransaction(false)
	defer txn.Discard()
	it := txn.NewIterator(badger.IteratorOptions{})
	defer it.Close()
	for it.Rewind(); it.Valid(); {
		fields := bytes.SplitAfterN(it.Item().Key(), []byte("/"), 3)
		prefix := bytes.Join(fields[:min(2, len(fields))], nil)
		if !live[string(prefix)] {
			dead = append(dead, prefix)
		}
		it.Seek(append(bytes.Clone(prefix), 0xff))
	}
	return dead
}
