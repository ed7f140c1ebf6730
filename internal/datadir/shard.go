package datadir

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// A folder is an embedded store, or holds shards of a cluster, and never both:
// each would free the other's tables as unused.

// CatalogName is the folder of an embedded store's catalog.
const CatalogName = "catalog"

const shardLock = "shard-%v.lock"

// OwnShard takes one shard's part of a folder for a process of a cluster.
func OwnShard(dir string, shard int) (release func() error, err error) {
	if err := Prepare(dir); err != nil {
		return nil, err
	}
	if _, err := os.Stat(filepath.Join(dir, CatalogName)); err == nil {
		return nil, fmt.Errorf("%s is an embedded store; give the shard another folder with --data", dir)
	}
	lock := flock.New(filepath.Join(dir, fmt.Sprintf(shardLock, shard)), flock.SetPermissions(0o600))
	if locked, err := lock.TryLock(); err != nil {
		return nil, fmt.Errorf("lock the data folder: %w", err)
	} else if !locked {
		return nil, fmt.Errorf("another process is shard %d in %s", shard, dir)
	}
	return lock.Close, nil
}

func refuseCluster(dir string) error {
	if locks, _ := fs.Glob(os.DirFS(dir), fmt.Sprintf(shardLock, "*")); len(locks) > 0 {
		return fmt.Errorf("%s holds shards of a cluster; name its gateway with --server, or another folder with --data", dir)
	}
	return nil
}
