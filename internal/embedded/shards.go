package embedded

import (
	"os"
	"path/filepath"
	"strconv"

	"golang.org/x/sync/errgroup"

	"github.com/assay-btc/assay/internal/shards"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/shard/store"
)

func (n *Node) shard(number int) shards.Shard {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.stores[number] == nil {
		n.stores[number] = store.New(store.Dir(n.dir, number), n.options)
	}
	return n.stores[number]
}

// shardCount covers every shard that has a folder.
func (n *Node) shardCount() (count int) {
	entries, _ := os.ReadDir(filepath.Join(n.dir, "shards"))
	for _, entry := range entries {
		if number, err := strconv.Atoi(entry.Name()); err == nil && number < assayv1.MaxShards {
			count = max(count, number+1)
		}
	}
	return count
}

func (n *Node) closeStores() error {
	n.mu.Lock()
	defer n.mu.Unlock()
	var group errgroup.Group
	for _, s := range n.stores {
		group.Go(s.Close)
	}
	return group.Wait()
}
