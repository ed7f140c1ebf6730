package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/options"

	"github.com/assay-btc/assay/internal/shards"
	"github.com/assay-btc/assay/internal/table"
)

// graph is the Badger instance of one generation.
type graph struct {
	*badger.DB
	// witness is a file that the instance keeps open.
	witness os.FileInfo
	// seen is when the witness was last found in its place.
	seen time.Time
}

// seenFor spares the many reads of one query a system call each.
const seenFor = 2 * time.Millisecond

func witness(dir string) (os.FileInfo, error) {
	return os.Stat(filepath.Join(dir, badger.KeyRegistryFileName))
}

// displaced reports whether the folder was deleted or replaced under Badger,
// which would go on with files that are gone.
func (g *graph) displaced() bool {
	now, err := witness(g.Opts().Dir)
	return g.witness != nil && (err != nil || !os.SameFile(now, g.witness))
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
		if !create && time.Since(g.seen) < seenFor {
			return g, nil
		}
		if g.displaced() {
			return nil, fmt.Errorf("%w: %s was deleted or replaced", table.ErrDamaged, g.Opts().Dir)
		}
		g.seen = time.Now()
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
	seen, _ := witness(dir) // a reader does without the file
	s.graphs[generation] = &graph{DB: db, witness: seen}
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
	if g.displaced() && !g.Opts().ReadOnly {
		return g.closeAside()
	}
	return g.Close()
}

// closeAside gives a displaced instance an empty folder for its last writes.
// Badger retries those for ever if it has none, and would spoil another's.
func (g *graph) closeAside() error {
	dir := g.Opts().Dir
	moved := os.Rename(dir, dir+".old") == nil
	err := os.MkdirAll(dir, 0o700)
	if err == nil {
		_ = g.Close() // it cannot find its own files
		err = os.RemoveAll(dir)
	}
	if moved {
		err = errors.Join(err, os.Rename(dir+".old", dir))
	}
	return err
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
		WithBlockCacheSize(0)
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
