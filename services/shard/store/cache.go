package store

import (
	"sync"

	"github.com/assay-btc/assay/internal/table"
)

// Cache keeps table directories within a memory budget. A table's name is
// never reused, so an entry cannot go stale.
type Cache struct {
	mu      sync.RWMutex
	room    int
	entries map[string]*table.Directory
}

// entryBytes is about what an entry costs beside its directory.
const entryBytes = 200

// NewCache returns a cache of about this many bytes.
func NewCache(budget int) *Cache {
	return &Cache{room: budget, entries: map[string]*table.Directory{}}
}

func (c *Cache) get(name string) (*table.Directory, bool) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	dir, ok := c.entries[name]
	return dir, ok
}

// put evicts at random, which costs look-ups no bookkeeping.
func (c *Cache) put(name string, dir *table.Directory) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries[name] != nil {
		return
	}
	c.room -= dir.Size() + entryBytes
	for victim, old := range c.entries {
		if c.room >= 0 {
			break
		}
		c.room += old.Size() + entryBytes
		delete(c.entries, victim)
	}
	c.entries[name] = dir
}
