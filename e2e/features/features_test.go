package features

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/btcsuite/btcd/chaincfg/v2"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/realdata"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/simulate"
	"github.com/assay-btc/assay/services/trainer/addresses"
	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/features"
	"github.com/assay-btc/assay/services/trainer/graphs"
	"github.com/assay-btc/assay/services/trainer/rows"
)

// matchNaive also returns the graph, and its transactions as printed.
func matchNaive(t *testing.T, a *harness.Assay, heights ...string) (*graph.View, naive) {
	var ids []string
	for _, b := range harness.Each[harness.Block](a, "block", heights) {
		ids = append(ids, b.Txids...)
	}
	n := naive{}
	for _, tx := range harness.Each[harness.Tx](a, "tx", ids) {
		n[tx.Txid] = &tx
	}
	v := open(t, a).View()
	set, txs := whole(t, v)
	ids, err := v.TxIDs(t.Context(), txs)
	require.NoError(t, err)
	columns := map[string]int{}
	for i, name := range set.Columns {
		columns[name] = i
	}
	for i, id := range ids {
		for name, want := range n.row(n[id]) {
			got := float64(set.X.Row(i)[columns[name]])
			if math.IsNaN(want) != math.IsNaN(got) || math.Abs(got-want) > 1e-4*(1+math.Abs(want)) {
				require.Failf(t, "a wrong value", "%s of %s is %v, not %v", name, id, got, want)
			}
		}
	}
	return v, n
}

func TestRealBlocks(t *testing.T) {
	t.Parallel()
	a := harness.New(t)
	a.Scan(realdata.Path(t, "mainnet/run-831328"))
	matchNaive(t, a, heights(831_328, 831_335)...)
}

func TestSimulatedChain(t *testing.T) {
	t.Parallel()
	chain, truth := harness.Simulate(t, simulate.Options{Seed: 31})
	a, early := harness.New(t), harness.New(t)
	a.Scan(chain, "--to", "450", "--range-size", "200KB")
	tip := a.Scan(chain, "--range-size", "200KB").Height
	early.Scan(chain, "--to", "600")
	v, n := matchNaive(t, a, heights(0, tip)...)
	set, txs := whole(t, v)
	s, shorter := source(t, v), open(t, early)

	t.Run("a rollback is a shorter scan", func(t *testing.T) {
		m, err := v.RolledBack(t.Context(), 600)
		require.NoError(t, err)
		got, _ := whole(t, &graph.View{Manifest: m, Set: v.Set})
		want, _ := whole(t, shorter.View())
		sameValues(t, want.X.Data, got.X.Data)
		require.Equal(t, want.Graph, got.Graph)
	})
	t.Run("streams and scattered reads agree", func(t *testing.T) {
		random := rand.New(rand.NewPCG(1, 0))
		for range 5 {
			var mu sync.Mutex
			var seen []schema.Pos
			var values []float32
			from := random.Int64N(tip)
			to := from + random.Int64N(tip)
			s.Window = 100 << random.IntN(10)
			require.NoError(t, s.Each(t.Context(), from, to, func(txs []schema.Pos, x dataset.Matrix) error {
				mu.Lock()
				defer mu.Unlock()
				seen, values = append(seen, txs...), append(values, x.Data...)
				return nil
			}))
			x, err := s.Rows(t.Context(), seen)
			require.NoError(t, err)
			sameValues(t, x.Data, values)
			slices.Sort(seen)
			require.Equal(t, slices.DeleteFunc(slices.Clone(txs), func(p schema.Pos) bool { return p.Height() < from || p.Height() > to }), seen)
		}
	})
	t.Run("a neighbourhood does not depend on other seeds", func(t *testing.T) {
		around := func(fanout int, seeds ...schema.Pos) (edges [][2]uint64, outside int32) {
			near, err := s.Neighbourhood(t.Context(), seeds, 2, fanout, 7)
			require.NoError(t, err)
			require.Equal(t, seeds, rows.Positions(near.Keys)[:len(seeds)])
			return twoHops(near, 0), near.Graph.Outside[0]
		}
		for row := 3; row < len(txs)-2; row += len(txs) / 20 {
			alone, _ := around(3, txs[row])
			together, _ := around(3, txs[row], txs[row+1], txs[row-2])
			require.Equal(t, alone, together)
			all, outside := around(math.MaxInt, txs[row])
			require.Equal(t, twoHops(set, int32(row)), all)
			require.Zero(t, outside)
		}
	})
	t.Run("holding some blocks changes no value", func(t *testing.T) {
		part := source(t, v)
		part.MaxHeld = int64(len(txs) / 3 * 4 * set.X.Cols)
		for from := int64(0); from <= tip; from += 50 {
			seeds := slices.DeleteFunc(slices.Clone(txs), func(p schema.Pos) bool { return p.Height() < from || p.Height() >= from+50 })
			require.NoError(t, part.Hold(t.Context(), from, from+49))
			got, err := part.Neighbourhood(t.Context(), seeds, 2, 4, 7)
			require.NoError(t, err)
			want, err := s.Neighbourhood(t.Context(), seeds, 2, 4, 7)
			require.NoError(t, err)
			require.Equal(t, []any{want.Keys, want.Graph}, []any{got.Keys, got.Graph})
			sameValues(t, want.X.Data, got.X.Data)
		}
	})
	t.Run("planted mixers have their chain features", func(t *testing.T) {
		count := 0
		for row := range txs {
			value := func(name string) float32 { return set.X.Row(row)[slices.Index(set.Columns, name)] }
			if value("chain_mixer") == 1 {
				count++
				require.GreaterOrEqual(t, value("chain_length"), float32(53))
				require.Equal(t, value("chain_length")-1, value("chain_back_length")+value("chain_forward_length"))
			}
		}
		planted := 0
		for _, chain := range truth.Mixers {
			planted += len(chain.Payouts)
		}
		require.Positive(t, planted)
		require.Equal(t, planted, count)
	})
	t.Run("a whole graph waits for its turn", func(t *testing.T) { checkTurns(t, shorter, txs[0]) })
	t.Run("classes", func(t *testing.T) { checkClasses(t, v, n) })
}

// twoHops lists the edges of a row and of its neighbours, by key.
func twoHops(set *dataset.Set, row int32) (edges [][2]uint64) {
	near := map[int32]bool{row: true}
	for _, e := range set.Graph.Edges {
		if e.From == row || e.To == row {
			near[e.From], near[e.To] = true, true
		}
	}
	for _, e := range set.Graph.Edges {
		if near[e.From] || near[e.To] {
			edges = append(edges, [2]uint64{set.Keys[e.From], set.Keys[e.To]})
		}
	}
	return edges
}

func checkClasses(t *testing.T, v *graph.View, n naive) {
	var spender *harness.Tx // the one with most inputs
	for _, tx := range n {
		if tx.CoinJoin == "" && (spender == nil || len(tx.Inputs) > len(spender.Inputs) || len(tx.Inputs) == len(spender.Inputs) && tx.Txid < spender.Txid) {
			spender = tx
		}
	}
	tag := func(text string, category labels.Category) labels.Tag {
		subject, err := labels.ParseSubject(text)
		require.NoError(t, err)
		return labels.Tag{Subject: subject, Label: labels.Label{Label: "x", Source: string(category), Category: category, WholeEntity: true}}
	}
	classes := func(limit int, tags ...labels.Tag) (*dataset.Set, int) {
		set, err := features.Classes(t.Context(), v, labels.NewSet("1", &chaincfg.RegressionNetParams, tags), limit, 1, false)
		require.NoError(t, err)
		ids, err := v.TxIDs(t.Context(), rows.Positions(set.Keys))
		require.NoError(t, err)
		return set, slices.Index(ids, spender.Txid)
	}
	exchange := tag(spender.Inputs[1].Address, labels.Exchange)
	licit, at := classes(0, exchange)
	require.GreaterOrEqual(t, at, 0)
	require.Equal(t, make([]int32, len(licit.Keys)), licit.Y)
	require.Len(t, slices.Compact(licit.Groups), 1)

	own, at := classes(2, exchange, tag(spender.Txid, labels.TrainingIllicit))
	require.EqualValues(t, dataset.Illicit, own.Y[at])
	require.Equal(t, []float64{float64(max(len(licit.Keys)-1, 1)), 1}, own.Thinning)

	conflict, _ := classes(0, exchange, tag(spender.Inputs[0].Address, labels.Theft))
	require.Empty(t, conflict.Keys)
	mixing, _ := classes(0, tag(spender.Inputs[0].Address, labels.Mixer))
	require.Empty(t, mixing.Keys)
}

func heights(from, to int64) (names []string) {
	for height := from; height <= to; height++ {
		names = append(names, strconv.FormatInt(height, 10))
	}
	return names
}

// Both of these hold a whole graph, and anyone who may predict can ask for them.
func checkTurns(t *testing.T, pin *rows.Pin, tx schema.Pos) {
	ofTxs, err := rows.OfChain(t.Context(), pin, []string{features.Louvain})
	require.NoError(t, err)
	ofAddresses, err := addresses.New(pin, []string{addresses.Graph})
	require.NoError(t, err)
	for _, s := range []rows.Source{ofTxs, ofAddresses} {
		read := func(ctx context.Context) (*dataset.Set, error) {
			return s.Around(ctx, []uint64{uint64(tx)}, rows.Reach{})
		}
		_, err := graphs.InTurn(t.Context(), func(context.Context) (*dataset.Set, error) {
			other, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
			defer cancel()
			return read(other)
		})
		require.ErrorIs(t, err, context.DeadlineExceeded)
		_, err = read(t.Context())
		require.NoError(t, err)
	}
}
