package scan

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/internal/simulate"
)

var killSeeds = flag.Uint64("kills", 2, "how many seeds each test of kill -9 tries")

const taskDone = `msg="task done"`

// killAfter kills a scan within 20 ms of its nth task, or with n of 0 at any
// moment of its start.
func killAfter(a *harness.Assay, n int, random *rand.Rand, scan []string) harness.Result {
	p, within := a.Start(scan...), 20*time.Millisecond
	if p.Await(taskDone, n); n == 0 {
		within = 150 * time.Millisecond
	}
	time.Sleep(time.Duration(random.Int64N(int64(within))))
	r := p.Kill()
	require.LessOrEqual(a.TB, r.Code, 0, r.Stderr)
	return r
}

func TestAKilledScanRedoesOnlyUnfinishedTasks(t *testing.T) {
	t.Parallel()
	source, _ := harness.Simulate(t, simulate.Options{Seed: 31, Transactions: 20_000})
	scan := []string{"scan", source, "-v", "--range-size", "700KB"}
	whole := harness.New(t)
	tasks, want := len(whole.OK(scan...).Tasks()), whole.Answer()

	for seed := range *killSeeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random, a, done := rand.New(rand.NewPCG(31, seed)), harness.New(t), map[string]bool{}
			note := func(r harness.Result) {
				for _, task := range r.Tasks() {
					require.False(t, done[task], "%s ran again:\n%s", task, r.Stderr)
					done[task] = true
				}
			}
			for _, n := range []int{0, 0, 2 + random.IntN(tasks/3), 0, 2 + random.IntN(tasks/3), 1 + random.IntN(tasks/3)} {
				note(killAfter(a, n, random, scan))
			}
			r := a.OK(scan...)
			if note(r); !strings.Contains(r.Stderr, "Added 0 blocks") {
				r.Expect(t, 0, "Resuming parse")
			}
			require.Equal(t, want, a.Answer())
		})
	}
}

func TestAKilledCompactionGoesOn(t *testing.T) {
	t.Parallel()
	source, _ := harness.Simulate(t, simulate.Options{Seed: 33, Transactions: 40_000})
	scan := []string{"scan", source, "-v"}
	var a *harness.Assay
	var killed harness.Result
	for try := 0; a == nil || a.Status().Layers != 4; try++ {
		require.Less(t, try, 5, "every kill came after the compaction")
		a = harness.New(t)
		scanTo(a, source, []int{100, 300, 500})
		p := a.Start(scan...)
		require.True(t, p.Await(".project.", 3)) // so one has ended, unless three run at once
		killed = p.Kill()
	}
	build := regexp.MustCompile(`task=(\w+)\.project\.`).FindStringSubmatch(killed.Stderr)[1]
	resumed := a.OK(scan...)
	require.NotRegexp(t, `\.(project|index)\.`, regexp.MustCompile(build+`\.\w+\.`).ReplaceAllString(resumed.Stderr, ""), "another build compacted")
	for _, task := range resumed.Tasks() {
		if strings.HasPrefix(task, "project.") {
			require.NotContains(t, killed.Tasks(), task)
		}
	}
	require.Equal(t, 1, a.Status().Layers)
	require.Equal(t, harness.Fresh(t, source), a.Answer())
}

// The scan here rolls back, adds a layer and compacts, or else builds anew.
func TestAKillLeavesTheOldGraphOrTheNew(t *testing.T) {
	t.Parallel()
	source, _ := harness.Simulate(t, simulate.Options{Seed: 32})
	fork, _ := harness.Simulate(t, simulate.Options{Seed: 32, ForkHeight: 560, ForkSeed: 1})
	after := harness.Fresh(t, fork)
	for seed := range *killSeeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random, a := rand.New(rand.NewPCG(32, seed)), harness.New(t)
			scanTo(a, source, []int{200, 400, 600})
			before, scan := a.Answer(), []string{"scan", fork, "-v", "--range-size", "300KB"}
			if seed%2 == 1 {
				scan = append(scan, "--rescan", "--shards", "2")
			}
			for range 5 {
				killAfter(a, 1+random.IntN(8), random, scan)
				require.Contains(t, []harness.Answer{before, after}, a.Answer())
			}
			s := harness.One[harness.Status](a, scan...)
			require.Equal(t, 1, s.Layers)
			require.Equal(t, after, a.Answer())
		})
	}
}
