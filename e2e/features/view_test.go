package features

import (
	"math"
	"path/filepath"
	"testing"

	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/internal/catalog"
	"github.com/assay-btc/assay/internal/datadir"
	"github.com/assay-btc/assay/internal/embedded/natsd"
	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/shards"
	"github.com/assay-btc/assay/services/shard/store"
	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/features"
)

// open reads a data folder that no command will use again.
func open(t *testing.T, a *harness.Assay) *graph.View {
	server, err := natsd.Start(filepath.Join(a.Data, datadir.CatalogName))
	require.NoError(t, err)
	defer server.Close()
	conn, err := server.Connect()
	require.NoError(t, err)
	defer conn.Close()
	js, err := jetstream.New(conn)
	require.NoError(t, err)
	c, err := catalog.Open(t.Context(), js, 1)
	require.NoError(t, err)
	_, m, err := c.Current(t.Context())
	require.NoError(t, err)
	stores, cache := make([]*store.Store, m.Shards), store.NewCache(96<<20)
	for i := range stores {
		stores[i] = store.New(store.Dir(a.Data, i), store.Options{ReadOnly: true, Cache: cache, Disk: a.Data})
		t.Cleanup(func() { require.NoError(t, stores[i].Close()) })
	}
	return &graph.View{Manifest: m, Set: func(i int) shards.Shard { return stores[i] }}
}

// whole reads every column of every transaction, in many small windows.
func whole(t *testing.T, v *graph.View) (*features.Source, *dataset.Set, []schema.Pos) {
	s, err := features.New(v, features.Groups)
	require.NoError(t, err)
	s.Window, s.Scratch = 3000, t.TempDir()
	set, err := s.Whole(t.Context(), 0, v.Height())
	require.NoError(t, err)
	require.EqualValues(t, v.Counts().Txs, set.X.Rows)
	return s, set, positions(set)
}

func positions(set *dataset.Set) []schema.Pos {
	return graph.Column(set.Keys, func(key *uint64) schema.Pos { return schema.Pos(*key) })
}

func sameValues(t *testing.T, want, got []float32) {
	t.Helper()
	require.Equal(t, len(want), len(got))
	for i := range want {
		if want[i] != got[i] && (!math.IsNaN(float64(want[i])) || !math.IsNaN(float64(got[i]))) {
			require.Failf(t, "values differ", "value %d is %v, not %v", i, got[i], want[i])
		}
	}
}
