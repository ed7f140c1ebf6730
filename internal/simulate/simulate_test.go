package simulate_test

import (
	"context"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/assay-btc/assay/internal/simulate"
)

var seeds = flag.Uint64("seeds", 8, "the number of smallest chains to check")

func checkAll(t *testing.T, c *chain) {
	t.Helper()
	checkConsensus(t, c)
	checkStorage(t, c)
	checkMixers(t, c)
	checkCoinJoins(t, c)
	checkOwners(t, c)
}

func TestSmallestChains(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			o := simulate.Options{Transactions: simulate.MinTransactions + int64(seed%7), Seed: seed, FileSize: 40_000 << (seed % 8)}
			c := load(t, o)
			if int64(len(c.txs)) != o.Transactions {
				t.Errorf("%d transactions, want %d", len(c.txs), o.Transactions)
			}
			checkAll(t, c)
		})
	}
}

func TestLargerChain(t *testing.T) {
	t.Parallel()
	c := load(t, simulate.Options{Transactions: 60_000, Seed: 101})
	checkAll(t, c)
	checkShape(t, c)
}

func TestChainThatOutlivesTheSubsidy(t *testing.T) {
	t.Parallel()
	checkAll(t, load(t, simulate.Options{Transactions: 32_000, Blocks: 5_300, Seed: 102, NoXOR: true}))
}

func TestFork(t *testing.T) {
	t.Parallel()
	o := simulate.Options{Transactions: 6_000, Seed: 103}
	plain := load(t, o)
	for _, height := range []int{1, 400, simulate.MinBlocks - 2} {
		o.ForkHeight = height
		fork := load(t, o)
		checkAll(t, fork)
		if *fork.best[height].Hash() != *plain.best[height].Hash() || *fork.best[height+1].Hash() == *plain.best[height+1].Hash() {
			t.Errorf("the chains do not part just above height %d", height)
		}
		if len(fork.best) != len(plain.best)+1 || len(fork.txs) != len(plain.txs) {
			t.Errorf("fork at %d: %d blocks and %d transactions", height, len(fork.best), len(fork.txs))
		}
	}
	_, first := run(t, o)
	o.ForkSeed++
	if _, second := run(t, o); first.Tip == second.Tip {
		t.Error("the fork seed changes nothing")
	}
}

func fingerprints(dir string) map[string][32]byte {
	sums, files := map[string][32]byte{}, os.DirFS(dir)
	for _, pattern := range []string{"*.*", "blocks/*"} {
		for _, name := range must(fs.Glob(files, pattern)) {
			sums[name] = sha256.Sum256(must(fs.ReadFile(files, name)))
		}
	}
	return sums
}

func TestSameSeedSameBytes(t *testing.T) {
	o := simulate.Options{Transactions: 20_000, Seed: 104}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one, summary := run(t, o)
	runtime.GOMAXPROCS(8)
	eight, _ := run(t, o)
	if a, b := fingerprints(one), fingerprints(eight); len(a) != 6 || !maps.Equal(a, b) {
		t.Errorf("files differ:\n%x\n%x", a, b)
	}
	o.Seed++
	if _, other := run(t, o); other.Tip == summary.Tip {
		t.Error("the seed changes nothing")
	}
}

func TestBadOptions(t *testing.T) {
	for want, o := range map[string]simulate.Options{
		"4999 transactions":      {Transactions: 4_999},
		"100000001 transactions": {Transactions: simulate.MaxTransactions + 1},
		"over 10 blocks":         {Transactions: 5_000, Blocks: 10},
		"over 4000 blocks":       {Transactions: 5_000, Blocks: 4_000},
		"height 799":             {Transactions: 5_000, ForkHeight: 799},
		"height -1":              {Transactions: 5_000, ForkHeight: -1},
		"negative":               {Transactions: 5_000, FileSize: -1},
	} {
		o.Dir = filepath.Join(t.TempDir(), "out")
		if _, err := simulate.Run(t.Context(), o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error about %q", err, want)
		}
		if _, err := os.Stat(o.Dir); err == nil {
			t.Errorf("%q: the folder was made", want)
		}
	}
}

func TestUsersFilesSurvive(t *testing.T) {
	for _, early := range []bool{true, false} {
		dir := t.TempDir()
		path := filepath.Join(dir, simulate.LabelsFile)
		save := func(_, _ int64) { must(0, os.WriteFile(path, []byte("mine"), 0o600)) }
		o := simulate.Options{Dir: dir, Transactions: 5_000}
		if early {
			save(0, 0)
		} else {
			o.Progress = save
		}
		if _, err := simulate.Run(t.Context(), o); err == nil || !strings.Contains(err.Error(), simulate.LabelsFile) {
			t.Errorf("got %v, want an error that names the file", err)
		}
		if string(must(os.ReadFile(path))) != "mine" || len(must(os.ReadDir(dir))) != 1 {
			t.Error("the folder changed")
		}
	}
}

func TestCancelLeavesNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	o := simulate.Options{Dir: t.TempDir(), Transactions: 100_000, Progress: func(done, _ int64) {
		if done > 1_000 {
			cancel()
		}
	}}
	if _, err := simulate.Run(ctx, o); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want context.Canceled", err)
	}
	if left := must(os.ReadDir(o.Dir)); len(left) > 0 {
		t.Errorf("left %v", left)
	}
	if _, err := simulate.ReadTruth(o.Dir); err == nil {
		t.Error("an empty folder has a truth")
	}
}

func BenchmarkRun(b *testing.B) {
	const transactions = 4_000_000
	for b.Loop() {
		summary := must(simulate.Run(b.Context(), simulate.Options{Dir: b.TempDir(), Transactions: transactions, Seed: 1}))
		for unit, total := range map[string]int64{
			"inputs/tx": summary.Inputs, "outputs/tx": summary.Outputs, "addresses/tx": summary.Addresses, "bytes/tx": summary.Bytes,
		} {
			b.ReportMetric(float64(total)/transactions, unit)
		}
	}
}
