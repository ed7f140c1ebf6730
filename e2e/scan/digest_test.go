package scan

import (
	"io/fs"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/craft"
	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/internal/simulate"
)

func TestOneAnswerHoweverTheWorkIsCut(t *testing.T) {
	t.Parallel()
	// Over 8 MiB of blocks, so that the join and the index have several partitions.
	source, _ := harness.Simulate(t, simulate.Options{Seed: 21, Transactions: 30_000, FileSize: 4 << 20})
	want := harness.Fresh(t, source)
	require.NotEmpty(t, want.Findings)
	for _, c := range []struct {
		shards    int
		rangeSize string
		tasks     []string
	}{
		{1, "1GB", []string{"parse.0", "join.2"}},
		{3, "300KB", []string{"parse.30"}},
		{8, "2MB", []string{"parse.5"}},
		{3, "30KB", []string{"parse.300", "link.255"}},
	} {
		a := harness.New(t)
		r := a.OK("scan", source, "-v", "--shards", strconv.Itoa(c.shards), "--range-size", c.rangeSize)
		require.Subset(t, r.Tasks(), c.tasks)
		require.Equal(t, c.shards, a.Status().Shards)
		require.DirExists(t, filepath.Join(a.Data, "shards", strconv.Itoa(c.shards-1)))
		require.Equal(t, want, a.Answer(), "%+v", c)
	}

	a := harness.New(t).With("GOMAXPROCS=1")
	require.Positive(t, scanTo(a, source, []int{230, 420, 610, 798, 799}, "--shards", "3"))
	require.Equal(t, want, a.Answer(), "in several scans, by one worker")
}

func shardBytes(t *testing.T, a *harness.Assay, shard string) (sum int64) {
	require.NoError(t, filepath.WalkDir(filepath.Join(a.Data, "shards", shard), func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			sum += info.Size()
		}
		return err
	}))
	return sum
}

func TestRescanWithOtherShards(t *testing.T) {
	t.Parallel()
	source, _ := harness.Simulate(t, simulate.Options{Seed: 22})
	a, fresh := harness.New(t), harness.New(t)
	a.Scan(source, "--shards", "8", "--range-size", "100KB")
	want := a.Answer()
	require.Greater(t, shardBytes(t, a, "7"), int64(10_000))

	a.Run("scan", source, "--shards", "3").Expect(t, 1, "8 shards", "--rescan")
	require.Equal(t, 3, a.Scan(source, "--shards", "3", "--rescan").Shards)
	require.Equal(t, want, a.Answer())

	fresh.Scan(source, "--shards", "3")
	require.InEpsilon(t, shardBytes(t, fresh, ""), shardBytes(t, a, ""), 0.05, "the old graph is freed")
	require.Less(t, shardBytes(t, a, "7"), int64(100))
}

func TestTheDigestFollowsTheRules(t *testing.T) {
	t.Parallel()
	source, _ := harness.Simulate(t, simulate.Options{Seed: 23})
	a := harness.New(t)
	usual := a.Scan(source).Digest
	for _, setting := range []string{"mixer.min_length=60", "coinjoin.whirlpool.confidence=80", "entities.shared_above=1"} {
		a.Run("scan", source, "--set", setting).Expect(t, 1, "other settings", "--rescan")
		require.NotEqual(t, usual, harness.New(t).Scan(source, "--set", setting).Digest, setting)
	}
	require.Equal(t, usual, a.Scan(source, "--rescan", "--set", "coinjoin.wasabi1.launch=2018-07-02").Digest, "a setting that changes no result")
}

func TestTheDigestFollowsTheBlocks(t *testing.T) {
	t.Parallel()
	digest := func(value int64, gap time.Duration) string {
		c := craft.New()
		c.Mine(gap, craft.Spend(c.Mint(c.P2SH(1000)), c.P2SH(value)))
		return harness.New(t).Scan(c.Write(t)).Digest
	}
	usual := digest(900, time.Minute)
	require.Equal(t, usual, digest(900, time.Minute))
	require.NotEqual(t, usual, digest(901, time.Minute))
	require.NotEqual(t, usual, digest(900, time.Hour))
}
