package scan

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/craft"
	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/e2e/oracle"
	"github.com/assay-btc/assay/internal/simulate"
)

func TestReorgsMatchTheOracle(t *testing.T) {
	t.Parallel()
	type step struct{ remove, add int }
	for name, c := range map[string]struct {
		height, from int
		steps        []step
	}{
		"one block":                  {height: 60, steps: []step{{1, 2}}},
		"above the entity shortcut":  {height: 200, steps: []step{{144, 145}}},
		"below the entity shortcut":  {height: 200, steps: []step{{145, 146}}},
		"all but the genesis block":  {height: 30, steps: []step{{30, 31}}},
		"whole layers":               {height: 100, steps: []step{{0, 10}, {0, 10}, {20, 21}}},
		"twice in a row":             {height: 170, steps: []step{{20, 21}, {60, 61}}},
		"into a compacted layer":     {height: 40, steps: []step{{0, 50}, {0, 50}, {0, 50}, {75, 76}}},
		"and then a compaction":      {height: 100, steps: []step{{70, 71}, {40, 41}, {0, 40}, {0, 1}, {3, 4}}},
		"in a window with undo data": {height: 120, from: 80, steps: []step{{30, 31}, {0, 30}, {0, 30}, {45, 46}}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			n, a, from := craft.NewNode(t, c.height), harness.New(t), fmt.Sprint("--from=", c.from)
			a.Scan(n.Dir, from, "--range-size", "10KB")
			for _, s := range c.steps {
				n.Grow(s.remove, s.add)
				r := a.Run("scan", n.Dir, "--range-size", "10KB").Expect(t, 0, fmt.Sprintf("Added %d block", s.add))
				if s.remove > 0 {
					r.Expect(t, 0, fmt.Sprintf("rolled back %d block", s.remove))
				}
			}
			oracle.Compare(a, oracle.Read(t, n.Dir), oracle.Window{From: c.from, Undo: true})
			require.Equal(t, harness.Fresh(t, n.Dir, from), a.Answer())
		})
	}
}

func TestReorgsOfASimulatedChain(t *testing.T) {
	t.Parallel()
	source, _ := harness.Simulate(t, simulate.Options{Seed: 14})
	a := harness.New(t)
	require.Positive(t, scanTo(a, source, []int{200, 400, 600, 790, 799}))
	for _, height := range []int{798, 700, 333} {
		source, _ = harness.Simulate(t, simulate.Options{Seed: 14, ForkHeight: height, ForkSeed: uint64(height)})
		a.Run("scan", source).Expect(t, 0, "rolled back")
		require.Equal(t, harness.Fresh(t, source), a.Answer(), "after a fork at %d", height)
	}
	oracle.Compare(a, oracle.Read(t, source), oracle.Window{})
}

func TestReorgDuringAScan(t *testing.T) {
	t.Parallel()
	for name, stop := range map[string]func(*harness.Process){
		"that ends":      func(p *harness.Process) { p.Wait().Expect(t, 0) },
		"that is killed": func(p *harness.Process) { p.Kill() },
	} {
		t.Run(name, func(t *testing.T) {
			n, a := craft.NewNode(t, slowBlocks), harness.New(t)
			scan := startSlowScan(a, n.Dir)
			n.Grow(slowBlocks-5, slowBlocks-4)
			stop(scan)
			a.Scan(n.Dir)
			require.Equal(t, harness.Fresh(t, n.Dir), a.Answer())
		})
	}
}
