package features

import (
	"math"
	"path/filepath"
	"slices"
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
	"github.com/assay-btc/assay/services/trainer/rows"
)

// open reads a data folder that no command will use again.
func open(t *testing.T, a *harness.Assay) *rows.Pin {
	server, err := natsd.Start(filepath.Join(a.Data, datadir.CatalogName))
	require.NoError(t, err)
	t.Cleanup(server.Close)
	conn, err := server.Connect()
	require.NoError(t, err)
	t.Cleanup(conn.Close)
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
	pin, err := rows.PinGraph(t.Context(), c, func(i int) shards.Shard { return stores[i] }, rows.Stamp{})
	require.NoError(t, err)
	return pin
}

// source has every column, and streams in many small windows.
func source(t *testing.T, v *graph.View) *features.Source {
	s, err := features.New(v, features.Groups)
	require.NoError(t, err)
	s.Window = 3000
	return s
}

// whole reads every transaction and edge through a source that holds them all.
func whole(t *testing.T, v *graph.View) (set *dataset.Set, txs []schema.Pos) {
	require.NoError(t, graph.Scan(t.Context(), v, schema.Txs, []graph.Range{graph.Everything}, func(_ int, tx *schema.Tx, _ []byte) { txs = append(txs, tx.Pos) }))
	slices.Sort(txs)
	s := source(t, v)
	require.NoError(t, s.Hold(t.Context(), 0, v.Height()))
	set, err := s.Neighbourhood(t.Context(), txs, 1, math.MaxInt, 0)
	require.NoError(t, err)
	require.EqualValues(t, v.Counts().Txs, set.X.Rows)
	parents, column := make([]float32, len(txs)), slices.Index(set.Columns, "in_degree")
	for _, e := range set.Graph.Edges {
		parents[e.To]++
	}
	for row, n := range parents {
		require.InDelta(t, set.X.Row(row)[column], n, 0)
	}
	return set, txs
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
