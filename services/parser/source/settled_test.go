package source_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/services/parser/source"
	st "github.com/assay-btc/assay/services/parser/source/sourcetest"
)

// counting returns a request that counts the files read.
func counting(req source.Request, files *int) source.Request {
	req.Progress = func(int64, int64) { *files++ }
	return req
}

func coreFolder(t *testing.T, files int) *st.Folder {
	folder := st.NewFolder(t, key)
	for i := range files {
		folder.Add(i, chain[10*i:10*i+10]...)
	}
	return folder
}

func TestAddingABlockCostsTheSame(t *testing.T) {
	for _, files := range []int{3, 100} {
		for _, from := range []int64{-1, 5, int64(10*files - 3)} {
			folder := coreFolder(t, files)
			g := graphOf(t, window(folder.Dir, from, -1))
			for height := 10 * files; height < 10*files+3; height++ {
				read := 0
				g.loaded = 0
				folder.Add(height/10, chain[height])
				plans(t, g.scan(t, counting(whole(folder.Dir), &read)), chain[height:height+1])
				require.LessOrEqual(t, read, 2)
				require.Less(t, g.loaded, 30)
			}
			require.Len(t, g.last.Settled, files)
		}
	}
}

func TestSettledFilesAreReadAgainWhenNeeded(t *testing.T) {
	stale := chain[4].Extend(40, 2)
	for name, change := range map[string]func(*st.Folder) []*st.Block{
		"a block does not attach": func(f *st.Folder) []*st.Block { f.Add(2, stale[1:]...); return stale },
		"a file changed":          func(f *st.Folder) []*st.Block { f.Add(1, chain[30]); return chain[30:31] },
		"a file vanished": func(f *st.Folder) []*st.Block {
			require.NoError(t, os.Remove(f.Path(blk0)))
			f.Add(2, chain[30])
			return chain[30:31]
		},
		"the tip's file was rewritten": func(f *st.Folder) []*st.Block {
			require.NoError(t, os.Remove(f.Path("blk00002.dat")))
			f.Add(2, chain[10].Extend(2, 3)...)
			return nil
		},
	} {
		t.Run(name, func(t *testing.T) {
			folder := coreFolder(t, 3)
			folder.Add(0, stale[0])
			g := graphOf(t, whole(folder.Dir))
			require.Len(t, g.last.Settled, 2)
			want := change(folder)
			plans(t, g.scan(t, whole(folder.Dir)), want)
		})
	}
}

// Whatever the blocks and their order, surveys on top of each other end where a fresh one does.
func TestIncrementalEqualsFresh(t *testing.T) {
	var rollbacks, rebuilds, partial int
	for seed := range uint64(120) {
		random := rand.New(rand.NewPCG(seed, 0))
		folder, g, file := st.NewFolder(t, seed%2*key), &graph{}, 0
		all := slices.Clone(chain[:6])
		folder.Add(0, all...)
		from := []int64{-1, -1, 3}[seed%3]
		var held []*st.Block // mined, but not yet downloaded
		for step := range uint64(25) {
			tip := all[len(all)-1]
			if random.IntN(3) == 0 {
				tip = all[len(all)-1-random.IntN(1+random.IntN(len(all)))]
			}
			for range 1 + random.IntN(6) {
				options := st.Options{Seed: 100 + step, Inputs: []int{}}
				if tip.Height > 6 && random.IntN(8) == 0 {
					options.Bits = st.HardBits
				}
				tip = tip.Child(options)
				all, held = append(all, tip), append(held, tip)
			}
			if random.IntN(5) == 0 {
				held = append(held, all[random.IntN(len(all))])
			}
			random.Shuffle(len(held), func(i, j int) { held[i], held[j] = held[j], held[i] })
			late := random.IntN(4) / 3
			for _, b := range held[late:] {
				file += random.IntN(4) / 3
				folder.Append(fmt.Sprintf("blk%05d.dat", file), st.Blk(b))
			}
			held = held[:late]

			req, read, stored := window(folder.Dir, from, -1), 0, g.stored()
			if stored != nil && random.IntN(4) == 0 {
				req.To = stored.Tip + random.Int64N(3)
			}
			fresh := graphOf(t, req)
			if stored != nil && fresh.stored().Tip < stored.Tip && fresh.headers[0] != g.headers[0] {
				refused(t, req, stored, "--rescan")
				g = fresh
				continue
			}
			plan := g.scan(t, counting(req, &read))
			require.Equal(t, fresh.headers, g.headers, "seed %d, step %d", seed, step)
			switch {
			case plan.Rebuild:
				rebuilds++
			case stored != nil && plan.Keep < stored.Tip:
				rollbacks++
			}
			if read < file {
				partial++
			}
		}
	}
	t.Logf("%d rollbacks, %d rebuilds, %d surveys that skipped files", rollbacks, rebuilds, partial)
	require.Greater(t, rollbacks, 50)
	require.Positive(t, rebuilds)
	require.Greater(t, partial, 300)
}
