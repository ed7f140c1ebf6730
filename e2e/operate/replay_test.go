package operate

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/craft"
	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/e2e/oracle"
	"github.com/assay-btc/assay/internal/simulate"
	st "github.com/assay-btc/assay/services/parser/source/sourcetest"
)

// tables lists the contents of a shard's value logs, of which opening it adds an empty one.
func tables(a *harness.Assay, shard int) []string {
	logs := slices.Sorted(maps.Values(files(a.TB, shardDir(a, shard), ".vlog")))
	return slices.DeleteFunc(logs, func(log string) bool { return len(log) <= 20 })
}

func TestReplayLeavesTheOtherShardsAlone(t *testing.T) {
	t.Parallel()
	source, _ := harness.Simulate(t, simulate.Options{Seed: 61})
	a := harness.New(t)
	a.Scan(source, "--shards", "3", "--range-size", "200KB")
	want, query, others := a.Answer(), everyBlock(a), slices.Concat(tables(a, 1), tables(a, 2))

	lose(a, 0)
	damaged(a, 0)
	require.Equal(t, "damaged", harness.Lines[harness.Shard](a, "shards", "list")[0].State)
	a.OK("shards", "verify", "1")
	a.Run(query...).Expect(t, 1, "shard 0", "shards replay 0")
	a.Run("shards", "replay", "3").Expect(t, 2, "shards 0 to 2")

	replay(a, "0")
	sound(a, want)
	require.True(t, slices.Equal(others, slices.Concat(tables(a, 1), tables(a, 2))))
	oracle.Compare(a, oracle.Read(t, source), oracle.Window{})
	require.Contains(t, replay(a, "0").Notes[0], "0 had to be made again")
	sound(a, want)
}

func TestReplayOfEveryShapeOfGraph(t *testing.T) {
	t.Parallel()
	type step struct{ remove, add int }
	for name, c := range map[string]struct {
		from, layers int
		steps        []step
	}{
		"several layers":           {layers: 3, steps: []step{{0, 30}, {0, 5}}},
		"compacted":                {layers: 1, steps: []step{{0, 110}, {0, 110}, {0, 110}}},
		"rolled back":              {layers: 2, steps: []step{{0, 30}, {55, 56}}},
		"a window with undo files": {layers: 2, from: 40, steps: []step{{10, 40}}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a, n, from := harness.New(t), craft.NewNode(t, 100), fmt.Sprint("--from=", c.from)
			grow := func(s step) {
				n.Grow(s.remove, s.add)
				a.Scan(n.Dir, from, "--range-size", "8KB", "--shards", "3")
			}
			for _, s := range append([]step{{0, 1}}, c.steps...) {
				grow(s)
			}
			require.Equal(t, c.layers, a.Status().Layers)
			want := a.Answer()
			for _, shard := range []int{1, 0, 0, 2} {
				lose(a, shard)
				replay(a, fmt.Sprint(shard))
				sound(a, want)
			}
			oracle.Compare(a, oracle.Read(t, n.Dir), oracle.Window{From: c.from, Undo: true})

			grow(step{0, 20})
			grow(step{45, 46})
			sound(a, harness.Fresh(t, n.Dir, from))
			oracle.Compare(a, oracle.Read(t, n.Dir), oracle.Window{From: c.from, Undo: true})
		})
	}
}

func TestReplayOfAChainWithGaps(t *testing.T) {
	t.Parallel()
	a, dir := harness.New(t), t.TempDir()
	for _, b := range st.Chain(120, 5) {
		if b.Height > 20 && b.Height%17 > 1 {
			require.NoError(t, os.WriteFile(filepath.Join(dir, fmt.Sprint(b.Height, ".bin")), b.Raw, 0o600))
		}
	}
	require.Positive(t, a.Scan(dir, "--network", "regtest", "--shards", "2", "--range-size", "8KB").MissingBlocks)
	want := a.Answer()
	for shard := range 2 {
		lose(a, shard)
		replay(a, fmt.Sprint(shard))
		sound(a, want)
	}
}

func TestReplayOfTwoShards(t *testing.T) {
	t.Parallel()
	a, _ := scanned(t)
	want := a.Answer()
	lose(a, 0, 2)
	damaged(a, 0, 2)
	a.Run("shards", "replay", "0").Expect(t, 1, "shard 2", "shards verify")
	replay(a, "0", "2")
	sound(a, want)
}

func TestAKilledReplay(t *testing.T) {
	t.Parallel()
	a, _ := scanned(t)
	want := a.Answer()
	lose(a, 1)
	for _, stage := range []string{".plan.", ".parse.", ".link.", ".project."} {
		p := a.Start("shards", "replay", "1", "-v")
		require.True(t, p.Await(stage, 1))
		p.Kill()
		if a.Run("shards", "verify").Code == 0 { // it was quicker than the kill
			lose(a, 1)
		}
	}
	job := harness.Lines[harness.Job](a, "jobs", "list")[0]
	require.Equal(t, "replay", job.Kind)
	replay(a, "1")
	sound(a, want)
}

func TestAChangedSourceNeverGivesAWrongGraph(t *testing.T) {
	t.Parallel()
	a, n := scanned(t)
	want, whole := a.Answer(), keep(t, a.Data)
	for _, fork := range []int{1, 25, 70, 149} {
		other := st.NewFolder(t, 0)
		other.Add(0, slices.Concat(n.Best[:151-fork], n.Best[150-fork].Extend(fork+1, 99))...)
		refused := 0
		for shard := range 3 {
			replace(t, a.Data, whole)
			lose(a, shard)
			if r := a.Run("shards", "replay", fmt.Sprint(shard), "--source", other.Dir); r.Code == 0 {
				sound(a, want) // the shard has only blocks below the fork
			} else {
				r.Expect(t, 1, "source")
				damaged(a, shard)
				refused++
			}
		}
		require.Positive(t, refused)
	}
}

func TestAReplayNamesTheBlocksThatAreGone(t *testing.T) {
	t.Parallel()
	a, n := harness.New(t), craft.NewNode(t, 60)
	n.Grow(0, 60)
	a.Scan(n.Dir, "--to", "60", "--shards", "2")
	a.Scan(n.Dir)
	want, moved := a.Answer(), keep(t, n.Dir)
	require.NoError(t, os.Remove(n.Path("blk00000.dat")))
	require.NoError(t, os.Remove(n.Path("blk00001.dat")))

	lose(a, 1)
	replay(a, "1") // pruning has not reached its blocks
	lose(a, 0)
	a.Run("shards", "replay", "0").Expect(t, 1, "blocks 0-60", "backup")
	require.NoError(t, os.RemoveAll(n.Dir))
	a.Run("shards", "replay", "0").Expect(t, 1, "blocks 0-60", "backup")
	replay(a, "0", "--source", moved)
	sound(a, want)
}

func TestAScanWarnsOfPruning(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	replace(t, filepath.Join(home, "blocks"), craft.NewNode(t, 20).Dir)
	for setting, warns := range map[string]bool{"prune=550": true, "prune=0": false, "#prune=550": false} {
		require.NoError(t, os.WriteFile(filepath.Join(home, "bitcoin.conf"), []byte(setting+"\n"), 0o600))
		if said := harness.New(t).OK("scan", home).Stderr; warns {
			require.Contains(t, said, "may be pruned")
		} else {
			require.NotContains(t, said, "pruned")
		}
	}
}
