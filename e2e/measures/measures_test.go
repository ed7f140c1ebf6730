package measures

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/btcsuite/btcd/wire/v2"
	"github.com/parquet-go/parquet-go"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/craft"
	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/internal/measure"
	"github.com/assay-btc/assay/internal/simulate"
)

type summary struct {
	Nodes, Junctions, Edges, Components, Triangles int
	Downstream                                     struct{ Nodes, Farthest int }
	Top                                            []struct {
		ID       string
		PageRank float64
	}
}

type row struct {
	ID         string  `parquet:"id,optional"`
	In         int64   `parquet:"in_degree,optional"`
	Out        int64   `parquet:"out_degree,optional"`
	PageRank   float64 `parquet:"pagerank,optional"`
	Core       int64   `parquet:"core,optional"`
	Triangles  int64   `parquet:"triangles,optional"`
	Distance   *int64  `parquet:"distance,optional"`
	Downstream *int64  `parquet:"downstream,optional"`
}

func study(a *harness.Assay, args ...string) (summary, []row) {
	out := a.TB.TempDir()
	s := harness.One[summary](a, append([]string{"study", "measures", "--out", out}, args...)...)
	require.FileExists(a.TB, filepath.Join(out, "degrees.svg"))
	rows, err := parquet.ReadFile[row](filepath.Join(out, "nodes-00000.parquet"))
	require.NoError(a.TB, err)
	require.Len(a.TB, rows, s.Nodes)
	return s, rows
}

func steps(distance int32) *int64 {
	if distance < 0 {
		return nil
	}
	return new(int64(distance))
}

func matchNaive(t *testing.T, a *harness.Assay, c *chain, of string, from, to int64, start string) summary {
	n, g := c.naive(of, from, to)
	s, rows := study(a, "--of", of, "--from", fmt.Sprint(from), "--to", fmt.Sprint(to), start)
	require.Equal(t, []int{len(n.node) - n.junctions, n.junctions, len(n.edges), int(slices.Max(measure.Components(g))) + 1},
		[]int{s.Nodes, s.Junctions, s.Edges, s.Components}, of)
	if of == "entities" {
		start = c.entity[start]
	}
	rank, _, err := measure.PageRank(t.Context(), g)
	require.NoError(t, err)
	cores, triangles := measure.Cores(g), measure.Triangles(g)
	distances, downstream := measure.Distances(g, []int32{n.node[start]}), measure.Downstream(g, []int32{n.node[start]})
	for _, got := range rows {
		v, ok := n.node[got.ID]
		require.True(t, ok, got.ID)
		delete(n.node, got.ID)
		require.InEpsilon(t, rank[v], got.PageRank, 1e-2)
		require.Equal(t, row{got.ID, int64(len(g.In(v))), int64(len(g.Out(v))), got.PageRank, int64(cores[v]), triangles[v], steps(distances[v]), steps(downstream[v])}, got)
	}
	slices.SortStableFunc(rows, func(a, b row) int { return cmp.Compare(b.PageRank, a.PageRank) })
	require.Len(t, s.Top, 10)
	for i, top := range s.Top {
		require.Equal(t, rows[i].ID, top.ID)
	}
	return s
}

func TestTheThreeGraphsAreTheNaiveOnes(t *testing.T) {
	t.Parallel()
	source, _ := harness.Simulate(t, simulate.Options{Seed: 31})
	a := harness.New(t)
	a.Scan(source, "--to", "450", "--range-size", "200KB")
	tip := a.Scan(source, "--range-size", "200KB").Height
	c := readChain(a, 0, tip)
	start := c.txs[slices.IndexFunc(c.txs, func(tx harness.Tx) bool { return tx.Height >= 500 && !tx.Coinbase && tx.Outputs[0].Address != "" })]
	for _, heights := range [][2]int64{{0, tip}, {400, 600}} {
		matchNaive(t, a, c, "transactions", heights[0], heights[1], start.Txid)
		matchNaive(t, a, c, "entities", heights[0], heights[1], start.Outputs[0].Address)
		require.Positive(t, matchNaive(t, a, c, "addresses", heights[0], heights[1], start.Outputs[0].Address).Junctions)
	}
	a.Run("study", "measures", "--of", "transactions", "--to", "10", start.Txid).Expect(t, 1, "does not appear in blocks 0 to 10")
	a.Run("study", "measures", "--set", "memory_mib=1").Expect(t, 1, "may use 1 MiB")
}

// The 70 large transactions take more than one of the builder's windows.
func TestFiveHundredByFiveHundred(t *testing.T) {
	t.Parallel()
	const width, large = 500, 70
	c := craft.New()
	outputs := func() (list []*wire.TxOut) {
		for i := range int64(width) {
			list = append(list, c.P2WPKH(10_000+i))
		}
		return list
	}
	coins := c.Mint(outputs()...)
	var first string
	for i := range large {
		tx := craft.Spend(coins, outputs()...)
		if c.Mine(time.Minute, tx); i == 0 {
			first = tx.TxID()
		}
		coins = craft.Coins(tx)
	}
	a := harness.New(t)
	a.Scan(c.Write(t))
	payer := harness.One[harness.Tx](a, "tx", first).Inputs[0].Address

	s, _ := study(a, "--of", "addresses", payer)
	require.Equal(t, []int{large, large * 2 * width, 0}, []int{s.Junctions, s.Edges, s.Triangles})
	require.Equal(t, []int{1 + large*width, 2 * large}, []int{s.Downstream.Nodes, s.Downstream.Farthest})
	s, _ = study(a, "--of", "transactions", first)
	require.Equal(t, []int{0, large, large - 1}, []int{s.Junctions, s.Edges, s.Downstream.Farthest})

	out := t.TempDir()
	older, unrelated := filepath.Join(out, "nodes-00001.parquet"), filepath.Join(out, "addresses-00001.parquet")
	for _, path := range []string{older, unrelated} {
		require.NoError(t, os.WriteFile(path, nil, 0o600))
	}
	a.OK("study", "measures", "--of", "transactions", "--out", out)
	require.NoFileExists(t, older, "it would be read as more rows")
	require.FileExists(t, unrelated)
	require.FileExists(t, filepath.Join(out, "nodes-00000.parquet"))

	a.Run("study", "measures", "--of", "wallets").Expect(t, 2, "addresses, entities or transactions")
	a.Run("study", "measures", first).Expect(t, 1, "a start is an address")
	a.Run("study", "measures", "--of", "transactions", strings.Repeat("ab", 32)).Expect(t, 1, "is not in the graph")
}
