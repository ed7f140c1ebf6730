package source_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/btcsuite/btcd/chainhash/v2"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/internal/block"
	"github.com/assay-btc/assay/internal/realdata"
	"github.com/assay-btc/assay/services/parser/source"
	st "github.com/assay-btc/assay/services/parser/source/sourcetest"
)

// graph keeps the headers that a series of plans would store.
type graph struct {
	headers []source.StoredHeader
	last    *source.Plan
	loaded  int // headers given to surveys
}

func graphOf(t *testing.T, req source.Request) *graph {
	g := &graph{}
	g.scan(t, req)
	return g
}

func (g *graph) scan(t *testing.T, req source.Request) *source.Plan {
	t.Helper()
	plan := survey(t, req, g.stored())
	g.headers = slices.DeleteFunc(g.headers, func(h source.StoredHeader) bool { return h.Height > plan.Keep })
	reader, err := req.Access.Open(t.Context(), plan.Dir, plan.Blocks)
	require.NoError(t, err)
	defer reader.Close()
	var b block.Block
	for _, loc := range plan.Blocks {
		require.NoError(t, reader.Block(loc, &b))
		g.headers = append(g.headers, source.StoredHeader{Height: loc.Height, Hash: b.Hash, Header: [80]byte(b.Raw)})
	}
	g.last = plan
	return plan
}

func (g *graph) stored() *source.Stored {
	if g.last == nil {
		return nil
	}
	return &source.Stored{
		Network: g.last.Network, Settled: g.last.Settled,
		From: g.headers[0].Height, Tip: g.headers[len(g.headers)-1].Height, Blocks: int64(len(g.headers)),
		Heights: func(_ context.Context, hashes []chainhash.Hash) (heights []int64, _ error) {
			for _, hash := range hashes {
				height := int64(-1)
				if i := slices.IndexFunc(g.headers, func(h source.StoredHeader) bool { return h.Hash == hash }); i >= 0 {
					height = g.headers[i].Height
				}
				heights = append(heights, height)
			}
			return heights, nil
		},
		Headers: func(_ context.Context, from, to int64) ([]source.StoredHeader, error) {
			found := slices.DeleteFunc(slices.Clone(g.headers), func(h source.StoredHeader) bool { return h.Height < from || h.Height > to })
			g.loaded += len(found)
			return found, nil
		},
	}
}

func core(t *testing.T, parts ...[]*st.Block) string {
	return oneFile(t, st.Blk(slices.Concat(parts...)...)).Dir
}

func TestSecondScan(t *testing.T) {
	fork, deep := chain[15].Extend(2, 2), chain[3].Extend(30, 2)
	full, late := whole(core(t, chain[:20])), window(core(t, chain[:20]), 10, -1)
	gapped := whole(loose(t, chain[5:7], chain[16:17], chain[19:20]))
	for name, c := range map[string]struct {
		first, second source.Request
		keep          int64 // -1 for a rebuild
		add           []*st.Block
		says          string
		refused       bool
	}{
		"the same":                     {first: full, second: full, keep: 19},
		"growth":                       {first: full, second: whole(core(t, chain[:30])), keep: 19, add: chain[20:30]},
		"growth up to --to":            {first: full, second: window(core(t, chain[:30]), -1, 22), keep: 19, add: chain[20:23]},
		"--from that continues":        {first: full, second: window(core(t, chain[:30]), 20, -1), keep: 19, add: chain[20:30]},
		"a window's start is kept":     {first: late, second: whole(core(t, chain[:30])), keep: 19, add: chain[20:30]},
		"a prefix":                     {first: full, second: whole(core(t, chain[:9])), keep: 19, says: "ends at height 8, below the stored tip"},
		"all below the window":         {first: late, second: whole(core(t, chain[:9])), keep: 19, says: "nothing to add"},
		"only later blocks":            {first: full, second: whole(core(t, chain[20:30])), keep: 19, add: chain[20:30]},
		"later files, with a gap":      {first: full, second: whole(loose(t, chain[25:27])), keep: 19, add: chain[25:27], says: "heights 20-24"},
		"a fork with less work":        {first: full, second: whole(core(t, chain[:16], fork)), keep: 15, add: fork, says: "rolling back 4"},
		"a deep fork":                  {first: full, second: whole(core(t, chain[:20], deep)), keep: 3, add: deep, says: "rolling back 16"},
		"a fork in later files":        {first: full, second: whole(loose(t, fork)), keep: 15, add: fork, says: "rolling back 4"},
		"a fork above a stored gap":    {first: whole(loose(t, chain[5:7], chain[16:17])), second: whole(loose(t, fork)), keep: 6, add: fork, says: "rolling back 1"},
		"damage below the stored tip":  {first: full, second: whole(oneFile(t, st.Blk(chain[:5]...), make([]byte, 500), st.Blk(chain[6:30]...)).Dir), keep: 19, add: chain[20:30], says: "zeros"},
		"a lower --from":               {first: late, second: window(late.Path, 5, -1), keep: -1, add: chain[5:20], says: "building the graph again"},
		"a fork below the window":      {first: late, second: whole(core(t, chain[:20], deep)), keep: -1, add: deep[6:], says: "building the graph again"},
		"a filled gap":                 {first: gapped, second: full, keep: -1, add: chain[5:20], says: "building the graph again"},
		"pruned past the tip":          {first: full, second: whole(core(t, chain[21:30])), refused: true, says: "starts at height 21"},
		"a fork before the source":     {first: full, second: whole(core(t, deep[10:])), refused: true, says: "back to the fork"},
		"a lower --to":                 {first: full, second: window(full.Path, -1, 18), refused: true, says: "below the stored tip"},
		"a --from that leaves a gap":   {first: full, second: window(core(t, chain[:30]), 21, -1), refused: true, says: "does not continue"},
		"a lower --from, and too few":  {first: late, second: window(core(t, chain[:15]), 5, -1), refused: true, says: "lose 5 stored blocks"},
		"a filled gap, and too few":    {first: gapped, second: whole(loose(t, chain[10:11])), refused: true, says: "lose 4 stored blocks"},
		"a fork below unrelated files": {first: gapped, second: whole(loose(t, fork[:1])), refused: true, says: "lose 3 stored blocks"},
	} {
		t.Run(name, func(t *testing.T) {
			stored := graphOf(t, c.first).stored()
			if c.refused {
				refused(t, c.second, stored, c.says, "--rescan")
				return
			}
			plan := survey(t, c.second, stored)
			plans(t, plan, c.add)
			require.Equal(t, c.keep, plan.Keep)
			require.Equal(t, c.keep == -1, plan.Rebuild)
			require.Contains(t, warnings(plan), c.says)
			require.Equal(t, c.says == "", plan.Warnings == nil, plan.Warnings)
		})
	}
}

func TestStoredGraphGivesHeightsAndNetwork(t *testing.T) {
	g := graphOf(t, whole(realdata.Path(t, "chains/mainnet-two-files/"+blk0)))
	later := whole(realdata.Path(t, "chains/mainnet-two-files/blk00001.dat"))
	require.EqualValues(t, 300, g.scan(t, later).Blocks[0].Height)
	require.Empty(t, g.scan(t, later).Blocks)

	refused(t, whole(core(t, chain[:5])), g.stored(), "holds regtest blocks, but the stored graph is mainnet")
	refused(t, whole(loose(t, chain[3:5])), g.stored(), "holds regtest blocks, but the stored graph is mainnet")
}

func TestStoreErrorsAreNotBadInput(t *testing.T) {
	req := whole(core(t, chain[:5]))
	stored, down := graphOf(t, req).stored(), errors.New("shard is down")
	stored.Headers = func(context.Context, int64, int64) ([]source.StoredHeader, error) { return nil, down }
	_, err := source.Survey(t.Context(), req, stored)
	require.ErrorIs(t, err, down)
	require.NotErrorIs(t, err, source.ErrBadInput)
}
