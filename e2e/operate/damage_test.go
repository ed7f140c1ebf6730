package operate

import (
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/harness"
)

var flips = flag.Int("flips", 3, "how many seeded places of each kind of file to damage")

func TestAFlippedByteInAShard(t *testing.T) {
	t.Parallel()
	original, n := scanned(t)
	want, query, whole := original.Answer(), everyBlock(original), original.Data
	blocks := original.OK(query...).Stdout
	// The tables are in the first two kinds. Some bytes of the others mean nothing.
	for ending, vital := range map[string]bool{".vlog": true, ".sst": true, "MANIFEST": true, "KEYREGISTRY": false, "DISCARD": false, "epoch": false} {
		t.Run(ending, func(t *testing.T) {
			t.Parallel()
			a, random := harness.New(t), rand.New(rand.NewPCG(62, 0))
			replace(t, a.Data, whole)
			path, size := largest(t, shardDir(a, 1), ending)
			for _, at := range append(random.Perm(size)[:min(*flips, size)], size-1) {
				t.Log("byte", at, "of", size)
				replace(t, a.Data, whole)
				flip(t, path, at)
				if r := a.Run(query...); r.Code != 0 || r.Stdout != blocks {
					r.Expect(t, 1, "shard 1")
				}
				if vital || a.Run("shards", "verify").Code != 0 {
					damaged(a, 1)
					replay(a, "1")
				} else {
					a.Scan(n.Dir, "--rescan", "--range-size", "10KB")
					generations, err := os.ReadDir(filepath.Join(shardDir(a, 1), "graphs"))
					require.NoError(t, err)
					require.Len(t, generations, 1, "the old one is freed")
				}
				sound(a, want)
			}
		})
	}
}

func TestAStaleShard(t *testing.T) {
	t.Parallel()
	original, n := scanned(t)
	old := shardDir(original, 2)
	n.Grow(10, 40)
	for name, flags := range map[string][]string{"without the latest layer": {"--range-size", "5KB"}, "of an older generation": {"--rescan", "--range-size", "10KB"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := harness.New(t)
			replace(t, a.Data, original.Data)
			a.Scan(n.Dir, flags...)
			want, query := a.Answer(), everyBlock(a)
			replace(t, shardDir(a, 2), old)
			damaged(a, 2)
			a.Run(query...).Expect(t, 1, "shard 2")
			replay(a, "2")
			sound(a, want)
		})
	}
}

func TestDamageUnderARunningServer(t *testing.T) {
	t.Parallel()
	a, n := scanned(t)
	old := keep(t, shardDir(a, 1))
	serve(a)
	for _, damage := range []func(){func() { lose(a, 1) }, func() { replace(t, shardDir(a, 1), old) }} {
		n.Grow(0, 30)
		a.Scan(n.Dir, "--range-size", "5KB")
		want, query := a.Answer(), everyBlock(a)
		damage()
		a.Run(query...).Expect(t, 1, "shard 1")
		damaged(a, 1)
		replay(a, "1")
		sound(a, want)
	}
}

func TestADamagedCatalogIsNeverTakenForAnother(t *testing.T) {
	t.Parallel()
	a, n := scanned(t)
	n.Grow(0, 5)
	want := a.Scan(n.Dir)
	whole, random, refused := keep(t, a.Data), rand.New(rand.NewPCG(63, 0)), 0
	for _, ending := range []string{"meta.inf", "meta.sum", "index.db", ".blk"} {
		for _, stream := range []string{"KV_assay-catalog", "OBJ_assay-plans"} {
			replace(t, a.Data, whole)
			path, size := largest(t, filepath.Join(a.Data, "catalog", "jetstream", "$G", "streams", stream), ending)
			data, err := os.ReadFile(path)
			require.NoError(t, err)
			for _, at := range append(random.Perm(size)[:min(*flips, size)], size-1, max(0, strings.LastIndex(string(data), `"graph":`))) {
				replace(t, a.Data, whole)
				flip(t, path, at)
				if r := a.Run("status", "--json"); r.Code == 0 {
					require.Contains(t, r.Stdout, want.Digest, "byte %d of %s", at, path)
					continue
				}
				for _, command := range [][]string{{"status"}, {"scan", n.Dir}} {
					a.Run(command...).Expect(t, 1, "catalog is damaged", "restore")
				}
				refused++
			}
		}
	}
	require.GreaterOrEqual(t, refused, 4**flips)
}

func TestAClustersFolderIsNotTheEmbeddedStores(t *testing.T) {
	t.Parallel()
	a, n := scanned(t)
	shard := []string{"worker", "shard", "--shard", "0", "--cluster-token", "a-token-for-this-test-only"}
	a.Run(shard...).Expect(t, 1, "embedded store", "--data")

	b := harness.New(t)
	first := b.Start(shard...)
	require.True(t, first.Await(`"ready"`, 1))
	b.Run(shard...).Expect(t, 1, "another process", "shard 0")
	first.Kill()
	b.Run("scan", n.Dir).Expect(t, 1, "cluster", "--server")
}
