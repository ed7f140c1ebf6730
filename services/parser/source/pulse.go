package source

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/btcsuite/btcd/chaincfg/v2"
	"github.com/zeebo/xxh3"

	"github.com/assay-btc/assay/internal/network"
	"github.com/assay-btc/assay/services/parser/source/node"
)

const (
	// hotFiles is how many of the last written files each pulse looks at.
	hotFiles = 4
	// relistAfter bounds how long a change to any other file goes unseen.
	relistAfter = 10 * time.Second
	// clockTick is the coarsest step of a file system's times. A second write
	// within it may leave a file's size and time as they were.
	clockTick = 2 * time.Second
)

// Pulse returns a short text that changes whenever a source may have changed:
// a node's best block, or a digest of the files' names, sizes and times. It is
// cheap enough to poll, and fails at once while a node is away. The network,
// which may be empty, picks among a data folder's.
func (a *Access) Pulse(ctx context.Context, path, networkName string) (string, error) {
	if node.Is(path) {
		client, err := a.client(path)
		if err != nil {
			return "", err
		}
		best, err := client.Best(ctx)
		if err != nil {
			return "", fromNode(err)
		}
		return best.String(), nil
	}
	hint, err := network.Params(networkName)
	if err != nil && networkName != "" {
		return "", badInput{err}
	}
	return a.listing(path, networkName).pulse(path, hint, time.Now())
}

func (a *Access) listing(path, networkName string) *listing {
	if a == nil {
		return new(listing)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.listings == nil {
		a.listings = map[[2]string]*listing{}
	}
	key := [2]string{path, networkName}
	a.listings[key] = cmp.Or(a.listings[key], new(listing))
	return a.listings[key]
}

// listing is a folder as it was last listed, with the last written files first.
type listing struct {
	mu sync.Mutex
	*folder
	at      time.Time
	dirTime time.Time
	cold    uint64 // the digest of all but the hot files
}

func (l *listing) pulse(path string, hint *chaincfg.Params, now time.Time) (string, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.current(now) {
		if err := l.list(path, hint, now); err != nil {
			return "", err
		}
	}
	sum, recent := l.cold, false
	for i := range min(len(l.files), hotFiles) {
		info, err := os.Stat(l.path(i))
		if err != nil { // it has gone since the listing
			l.at = time.Time{}
			continue
		}
		sum += digest(markOf(info))
		recent = recent || now.Sub(info.ModTime()).Abs() < clockTick
	}
	// So the pulse changes once more when no write can hide any longer.
	return fmt.Sprintf("%016x-%t", sum, recent), nil
}

// current reports whether the folder has the same names as when it was listed.
func (l *listing) current(now time.Time) bool {
	if l.folder == nil || now.Sub(l.at) > relistAfter {
		return false
	}
	info, err := os.Stat(l.dir)
	return err == nil && info.ModTime().Equal(l.dirTime) && l.at.Sub(l.dirTime).Abs() > clockTick
}

func (l *listing) list(path string, hint *chaincfg.Params, now time.Time) (err error) {
	if l.folder, err = findFolder(path, hint); err != nil {
		return err
	}
	info, err := os.Stat(l.dir)
	if err != nil {
		return classify(err)
	}
	l.at, l.dirTime, l.cold = now, info.ModTime(), 0
	slices.Reverse(l.files) // of equal times, the higher number first
	if len(l.files) > 0 {   // the highest is hot whatever its time
		slices.SortStableFunc(l.files[1:], func(a, b FileMark) int { return cmp.Compare(b.ModTime, a.ModTime) })
	}
	for _, mark := range l.files[min(len(l.files), hotFiles):] {
		l.cold += digest(mark)
	}
	return nil
}

// digest is summed, so that a pulse does not depend on which files are hot.
func digest(mark FileMark) uint64 {
	return xxh3.HashStringSeed(mark.Name, uint64(mark.Size)) ^ xxh3.HashStringSeed(mark.Name+"/", uint64(mark.ModTime))
}
