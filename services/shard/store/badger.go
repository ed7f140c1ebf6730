package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/options"

	"github.com/assay-btc/assay/internal/shards"
	"github.com/assay-btc/assay/internal/table"
)

// graph is the Badger instance of one generation.
type graph struct {
	*badger.DB
	// witness is a file that lasts as long as the instance does.
	witness string
}

var errClosed = errors.New("the shard is shutting down")

// graph opens a generation on first use. The caller holds life.
func (s *Store) graph(generation string, create bool) (*graph, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.graphs == nil {
		return nil, errClosed
	}
	if g := s.graphs[generation]; g != nil {
		if _, err := os.Stat(g.witness); err != nil { // Badger would go on with files that are gone
			return nil, fmt.Errorf("%w: %w", table.ErrDamaged, err)
		}
		return g, nil
	}
	dir, err := s.path("graphs", generation)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(filepath.Join(dir, badger.ManifestFilename)); err != nil && !create {
		return nil, fmt.Errorf("%w: %s is missing", table.ErrDamaged, dir)
	}
	var db *badger.DB
	if s.opts.ReadOnly {
		db, _ = openBadger(badgerOptions(dir).WithReadOnly(true))
	}
	if db == nil { // also after a crash, which only a writer can recover from
		if err := s.room(flushBytes); err != nil {
			return nil, err
		}
		removeEmptyLogs(dir)
		if db, err = openBadger(badgerOptions(dir)); err != nil {
			return nil, fmt.Errorf("%w: %s does not open: %w", table.ErrDamaged, dir, err)
		}
	}
	s.graphs[generation] = &graph{db, filepath.Join(dir, badger.KeyRegistryFileName)}
	return s.graphs[generation], nil
}

// flushBytes is the disk that Badger may need to write out its memtables.
const flushBytes = 16 << 20

// close leaves an instance open if closing it would crash on a full disk. The
// next process then recovers it, as after a kill.
func (s *Store) close(g *graph) error {
	if !g.Opts().ReadOnly && errors.Is(s.room(flushBytes), shards.ErrNoSpace) {
		return nil
	}
	return g.Close()
}

func openBadger(opts badger.Options) (db *badger.DB, err error) {
	defer func() {
		if p := recover(); p != nil { // as it does on some damage
			err = fmt.Errorf("%v", p)
		}
	}()
	return badger.Open(opts)
}

// closeGraph lets go of a generation, if it is open. The caller holds life for writing.
func (s *Store) closeGraph(generation string) {
	if g := s.graphs[generation]; g != nil {
		_ = s.close(g) // what mattered was synced
		delete(s.graphs, generation)
	}
}

const valueThreshold = 256

// badgerOptions suit few keys with large values: all but the smallest values
// go to the value log, and the tree stays small enough to need no cache.
func badgerOptions(dir string) badger.Options {
	return badger.DefaultOptions(dir).
		WithLogger(nil).
		WithMetricsEnabled(false).
		WithDetectConflicts(false).
		WithValueThreshold(valueThreshold).
		WithValueLogFileSize(128 << 20). // recovery reads the last file whole
		WithMemTableSize(4 << 20).
		WithBaseTableSize(4 << 20).
		WithNumMemtables(3).
		WithNumCompactors(2).
		WithCompression(options.None).
		WithBlockCacheSize(0).
		WithChecksumVerificationMode(options.OnTableRead)
}

// removeEmptyLogs undoes a crash between Badger's creating a log file and
// sizing it, after which it refuses to open.
func removeEmptyLogs(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		ext := filepath.Ext(entry.Name())
		if info, err := entry.Info(); err == nil && info.Size() == 0 && (ext == ".mem" || ext == ".vlog") {
			_ = os.Remove(filepath.Join(dir, entry.Name())) // Open reports what remains
		}
	}
}
