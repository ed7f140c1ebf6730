// Package store keeps one shard in a folder:
//
//	epoch                       the latest at which a build began, and its complement
//	graphs/GENERATION/          a Badger instance with that generation's tables
//	builds/BUILD/incarnation    present while the build may write
//	builds/BUILD/CHANNEL/NAME   its shuffle files
package store

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"sync"

	"github.com/dustin/go-humanize"

	"github.com/assay-btc/assay/internal/disk"
	"github.com/assay-btc/assay/internal/shards"
)

// Options configure a Store.
type Options struct {
	// ReadOnly makes opening quicker and refuses writes.
	ReadOnly bool
	// Cache holds table directories. The shards of one process share one.
	Cache *Cache
	// Disk, if not empty, is equal for shards that share their free space.
	Disk string
}

// Store is a shards.Shard in this process.
type Store struct {
	dir  string
	opts Options

	// fence keeps Begin and Retain apart.
	fence sync.Mutex
	// life is held for reading by whatever uses a Badger instance, and for
	// writing to close or clean one.
	life   sync.RWMutex
	mu     sync.Mutex
	graphs map[string]*graph
}

var _ shards.Shard = (*Store)(nil)

// Dir is where a data folder keeps a shard.
func Dir(data string, shard int) string { return filepath.Join(data, "shards", strconv.Itoa(shard)) }

// New returns the shard kept in dir. It touches the disk on first use.
func New(dir string, opts Options) *Store {
	return &Store{dir: dir, opts: opts, graphs: map[string]*graph{}}
}

// Close waits for calls in flight and closes the Badger instances.
func (s *Store) Close() error {
	s.life.Lock()
	defer s.life.Unlock()
	var errs []error
	for _, g := range s.graphs {
		errs = append(errs, s.close(g))
	}
	s.graphs = nil
	return errors.Join(errs...)
}

var plainName = regexp.MustCompile(`^[0-9A-Za-z][0-9A-Za-z.-]*$`)

// path joins names that came from a caller, none of which may leave the folder.
func (s *Store) path(names ...string) (string, error) {
	for _, name := range names {
		if !plainName.MatchString(name) {
			return "", fmt.Errorf("%q is not a name that a shard takes", name)
		}
	}
	return filepath.Join(s.dir, filepath.Join(names...)), nil
}

// Begin implements shards.Shard.
func (s *Store) Begin(_ context.Context, build string, epoch int64) (shards.Info, error) {
	marker, err := s.path("builds", build, "incarnation")
	if err != nil {
		return shards.Info{}, err
	}
	s.fence.Lock()
	defer s.fence.Unlock()
	incarnation, err := os.ReadFile(marker)
	if errors.Is(err, fs.ErrNotExist) {
		incarnation = []byte(rand.Text())
		if err = os.MkdirAll(filepath.Dir(marker), 0o700); err == nil {
			err = os.WriteFile(marker, incarnation, 0o600)
		}
	}
	if err == nil && epoch > s.epoch() {
		err = os.WriteFile(filepath.Join(s.dir, "epoch"), fmt.Appendln(nil, epoch, ^epoch), 0o600)
	}
	if err != nil {
		return shards.Info{}, noSpace(err)
	}
	free, err := disk.Free(s.dir)
	return shards.Info{Incarnation: string(incarnation), Free: int64(free) - reserve, Disk: s.opts.Disk}, err
}

// Inspect implements shards.Shard.
func (s *Store) Inspect(context.Context) (shards.Info, error) {
	dir := s.dir
	free, err := disk.Free(dir)
	for errors.Is(err, fs.ErrNotExist) && dir != filepath.Dir(dir) { // the folder is made on first use
		dir = filepath.Dir(dir)
		free, err = disk.Free(dir)
	}
	return shards.Info{Free: int64(free) - reserve, Used: disk.Used(s.dir), Disk: s.opts.Disk}, err
}

// epoch is 0 if no build has begun here, or the file is damaged: a wrong one
// could keep the shard from ever freeing anything.
func (s *Store) epoch() (epoch int64) {
	text, _ := os.ReadFile(filepath.Join(s.dir, "epoch"))
	var complement int64
	if _, err := fmt.Sscan(string(text), &epoch, &complement); err != nil || complement != ^epoch {
		return 0
	}
	return epoch
}

func noSpace(err error) error {
	if disk.Full(err) {
		return fmt.Errorf("%w: %w", shards.ErrNoSpace, err)
	}
	return err
}

// reserve is the disk space that a shard leaves for Badger's own files, for
// the catalog and for writes in flight.
const reserve = 64 << 20

// admit refuses a write that is late or too large. Badger writes through
// sparse mapped files, so running out of space there would be a crash.
func (s *Store) admit(build string, pieces [][]byte) error {
	marker, err := s.path("builds", build, "incarnation")
	if err != nil {
		return err
	}
	if _, err := os.Stat(marker); err != nil || s.opts.ReadOnly {
		return shards.ErrSealed
	}
	need := uint64(reserve)
	for _, piece := range pieces {
		need += 4 * uint64(len(piece)) // other tasks write at the same time
	}
	return s.room(need)
}

func (s *Store) room(need uint64) error {
	free, err := disk.Free(s.dir)
	if err == nil && free < need {
		err = fmt.Errorf("%w: %s has %s free; make room and run the job again, which resumes it", shards.ErrNoSpace, s.dir, humanize.IBytes(free))
	}
	return err
}
