package source_test

import (
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/btcsuite/btcd/chaincfg/v2"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/internal/block"
	"github.com/assay-btc/assay/internal/network"
	"github.com/assay-btc/assay/services/parser/source"
	"github.com/assay-btc/assay/services/parser/source/header"
	"github.com/assay-btc/assay/services/parser/source/node"
	st "github.com/assay-btc/assay/services/parser/source/sourcetest"
)

var long = st.Chain(2500, 5)

func coreOf(t *testing.T, blocks ...*st.Block) (*st.Core, source.Request) {
	t.Parallel()
	core := st.NewCore(t, blocks...)
	req := whole(core.URL)
	req.Access = &source.Access{Logins: map[string]node.Login{core.URL: {Cookie: core.Cookie}}}
	return core, req
}

func (g *graph) is(t *testing.T, parts ...[]*st.Block) {
	t.Helper()
	require.True(t, slices.EqualFunc(g.headers, slices.Concat(parts...), func(h source.StoredHeader, b *st.Block) bool { return h.Hash == b.Hash && h.Height == b.Height }))
}

func TestOneMoreBlockOfANodeCostsAFewCalls(t *testing.T) {
	core, req := coreOf(t, long[:2500]...)
	g := graphOf(t, req)
	require.Less(t, core.Requests, 40)
	require.Less(t, core.Calls["getblock1"], 20)
	core.With(func() { core.Adopt(long[2500]); core.Requests, core.Calls = 0, map[string]int{} })
	g.scan(t, req)
	g.is(t, long)
	require.Equal(t, 5, core.Requests)
	require.Equal(t, map[string]int{"getblockchaininfo": 1, "getblockcount": 1, "getblockhash": 3, "getblockheader": 1, "getblock0": 1}, core.Calls)
	require.Equal(t, 1, g.loaded)
}

func TestTheGraphFollowsANodeThroughAnyReorg(t *testing.T) {
	best := long[:60]
	core, req := coreOf(t, best...)
	req.From = 20
	g, random := graphOf(t, req), rand.New(rand.NewPCG(1, 2))
	for seed := range uint64(40) {
		depth := random.IntN(len(best) - 1)
		best = slices.Concat(best[:len(best)-depth], best[len(best)-1-depth].Extend(depth+random.IntN(3), 100+seed))
		core.With(func() { core.Adopt(best...) })
		plan := g.scan(t, req)
		g.is(t, best[20:])
		require.Equal(t, plan.Keep < 20, plan.Rebuild)
	}
}

func TestOnlyANodeThatLeftTheStoredChainRollsItBack(t *testing.T) {
	hard, weak := long[27].Child(st.Options{Seed: 2, Bits: st.HardBits}), long[25].Extend(2, 2)
	for name, c := range map[string]struct {
		best, invalid []*st.Block
		syncing, kept bool
	}{
		"syncing":                          {best: long[:20], kept: true},
		"on a branch with less work":       {best: slices.Concat(long[:26], weak), kept: true},
		"behind, with an invalid sibling":  {best: long[:26], invalid: weak, kept: true},
		"syncing below an invalid block":   {best: long[:20], invalid: long[:32], syncing: true, kept: true},
		"shorter, with more work":          {best: append(long[:28:28], hard)},
		"after invalidateblock":            {best: long[:20], invalid: long[:31]},
		"invalidated, and the graph lags":  {best: long[:20], invalid: long[:40]},
		"invalidated, and mining new ones": {best: slices.Concat(long[:26], weak), invalid: long[:31]},
	} {
		t.Run(name, func(t *testing.T) {
			core, req := coreOf(t, long[:31]...)
			g := graphOf(t, req)
			core.With(func() {
				core.Adopt(slices.Concat(c.invalid, c.best)...)
				core.Invalid, core.Syncing = c.invalid[max(len(c.invalid)-1, 0):], c.syncing
			})
			if plan := g.scan(t, req); c.kept {
				g.is(t, long[:31])
				require.Contains(t, warnings(plan), "may still be syncing")
			} else {
				g.is(t, c.best)
			}
		})
	}
}

func TestAReorgAtAnyCallOfASurveyGivesOneChain(t *testing.T) {
	core, req := coreOf(t, long[:12]...)
	old, fork := long[:16], slices.Concat(long[:9], long[8].Extend(9, 2))
	stored := graphOf(t, req)
	for at := range 24 {
		calls := 0
		core.With(func() {
			core.Adopt(old...)
			core.Before = func(string) int {
				if calls++; calls == at+1 {
					core.Adopt(fork...)
				}
				return 0
			}
		})
		g := &graph{headers: slices.Clone(stored.headers), last: stored.last}
		g.scan(t, req)
		if tip := len(g.headers) - 1; g.headers[tip].Hash == fork[tip].Hash {
			g.is(t, fork[:tip+1])
		} else {
			g.is(t, old)
		}
	}
}

func TestWindowsOfAPrunedNode(t *testing.T) {
	core, req := coreOf(t, long[:50]...)
	core.With(func() { core.PruneHeight = 20 })
	req.To = 30
	g := graphOf(t, req)
	g.is(t, long[20:31])
	require.True(t, g.last.Pruned)
	require.Contains(t, warnings(g.last), "below height 20")
	req.To = 10
	refused(t, req, nil, "heights 20-49")

	req.To = -1
	core.With(func() { core.PruneHeight = 40 })
	refused(t, req, g.stored(), "pruned", "from 31 on")
	core.With(func() { core.PruneHeight = 0 })
	req.From = 5
	require.True(t, g.scan(t, req).Rebuild)
	g.is(t, long[5:50])
	req.Network = "mainnet"
	refused(t, req, nil, "holds regtest blocks")
}

func TestANodeIsWaitedForAndItsCookieReadAgain(t *testing.T) {
	core, req := coreOf(t, long[:5]...)
	g := graphOf(t, req)
	troubles := []int{http.StatusServiceUnavailable, -28, 0, 0, http.StatusServiceUnavailable}
	core.With(func() {
		core.NewCookie()
		core.Adopt(long[5])
		core.Before = func(string) (code int) {
			if len(troubles) > 0 {
				code, troubles = troubles[0], troubles[1:]
			}
			return code
		}
	})
	g.scan(t, req)
	g.is(t, long[:6])
	require.Empty(t, troubles)

	require.NoError(t, os.WriteFile(core.Cookie, []byte("__cookie__:wrong"), 0o600))
	core.With(func() { core.Secret += "x" })
	refused(t, req, nil, "refused the cookie")
}

func TestALoginGoesOnlyToItsNode(t *testing.T) {
	core, req := coreOf(t, long[:2]...)
	var logins atomic.Int32
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		logins.Add(int32(len(r.Header.Values("Authorization"))))
		w.WriteHeader(http.StatusUnauthorized)
	}))
	defer other.Close()
	redirect := httptest.NewServer(http.RedirectHandler(other.URL, http.StatusTemporaryRedirect))
	defer redirect.Close()
	req.Access.Logins[redirect.URL] = req.Access.Logins[core.URL]
	req.Path = redirect.URL
	refused(t, req, nil, "redirects")
	req.Path = other.URL
	refused(t, req, nil, "wants a login", "--node "+other.URL)
	require.Zero(t, logins.Load())
}

func TestANodesBlocksAreChecked(t *testing.T) {
	damaged := *long[3]
	damaged.Raw = flip(slices.Clone(damaged.Raw), -10)
	core, req := coreOf(t, long[0], long[1], long[2], &damaged)
	plan := survey(t, req, nil)
	reader, err := req.Access.Open(t.Context(), plan.Dir, plan.Blocks[3:])
	require.NoError(t, err)
	defer reader.Close()
	err = reader.Block(plan.Blocks[3], new(block.Block))
	require.ErrorIs(t, err, source.ErrBadInput)
	require.ErrorContains(t, err, "merkle")

	damaged.Raw = slices.Clone(long[3].Raw)
	damaged.Raw[75] = 0x10 // a target that it does not meet
	var b block.Block
	require.NoError(t, b.Decode(damaged.Raw))
	damaged.Hash = b.Hash
	core.With(func() { core.Adopt(&damaged) })
	refused(t, req, nil, "proof of work")
}

// BenchmarkSurveyOfANode includes the stand-in's own work, which is most of it.
func BenchmarkSurveyOfANode(b *testing.B) {
	blocks := []*st.Block{st.Genesis()}
	for height := int64(1); height < 900_000; height++ {
		parent := blocks[height-1]
		raw := slices.Concat(parent.Raw[:4], parent.Hash[:], parent.Raw[36:header.Size])
		h := header.Parse(raw)
		for ; !network.Proves(&chaincfg.RegressionNetParams, &h.Hash, h.Bits); h = header.Parse(raw) {
			raw[76]++
		}
		blocks = append(blocks, &st.Block{Hash: h.Hash, Height: height, Raw: raw})
	}
	core := st.NewCore(b, blocks...)
	req := whole(core.URL)
	req.Access = &source.Access{Logins: map[string]node.Login{core.URL: {Cookie: core.Cookie}}}
	for b.Loop() {
		require.Len(b, survey(b, req, nil).Blocks, len(blocks))
	}
	b.ReportMetric(float64(core.Requests/b.N), "requests/op")
}
