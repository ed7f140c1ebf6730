package follow

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/btcsuite/btcd/wire/v2"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/craft"
	"github.com/assay-btc/assay/e2e/harness"
	st "github.com/assay-btc/assay/services/parser/source/sourcetest"
)

func TestFollowingAFolder(t *testing.T) {
	t.Parallel()
	n, a := craft.NewNode(t, 40), harness.New(t)
	p, job := a.Follow(n.Dir, "--json")
	// Enough scans for several compactions, and for more than one history.
	for i := range 24 {
		n.Grow(i%3, i%3+1)
		a.AwaitTip(job, n.Tip())
	}
	require.Equal(t, harness.Fresh(t, n.Dir), a.Answer())

	// Other jobs run in between. A rescan of fewer blocks catches up before it switches.
	a.OK("backup", filepath.Join(t.TempDir(), "backup"))
	a.OK("shards", "replay", "0")
	type added struct {
		Blocks int `json:"blocks_added"`
	}
	rescan := a.Detach("scan", n.Dir, "--rescan", "--to", "20").ID
	a.AwaitJob(rescan, func(j harness.Job) bool { return j.State == "done" })
	require.Equal(t, len(n.Best), harness.One[added](a, "jobs", "show", rescan).Blocks)

	// It outlasts a source that is away.
	require.NoError(t, os.Rename(n.Dir, n.Dir+".away"))
	require.True(t, p.Await("Cannot follow for now", 1))
	require.NoError(t, os.Rename(n.Dir+".away", n.Dir))
	n.Grow(0, 1)
	a.AwaitTip(job, n.Tip())
	require.True(t, p.Await("Following again", 1))
	require.Equal(t, harness.Fresh(t, n.Dir), a.Answer())

	p.Signal(syscall.SIGINT)
	lines := strings.Split(strings.TrimSpace(p.Wait().Expect(t, 0).Stdout), "\n")
	require.Contains(t, lines[0], `"height":40,`)
	require.Contains(t, lines[len(lines)-1], n.Tip())
}

func TestAMixerIsReportedWhenItsChainIsLongEnough(t *testing.T) {
	t.Parallel()
	c, a, left := craft.New(), harness.New(t), int64(100*craft.BTC)
	coins := c.Mint(c.P2SH(left))
	payOut := func() {
		left -= craft.BTC / 2
		tx := craft.Spend(coins, c.P2SH(left), c.P2WPKH(craft.BTC/2))
		coins = []wire.OutPoint{craft.Coins(tx)[0]}
		c.Mine(30*time.Minute, tx)
	}
	for range 52 {
		payOut()
	}
	folder := st.NewFolder(t, 0)
	folder.Append("blk00000.dat", st.Blk(c.Blocks...))
	_, job := a.Follow(folder.Dir)
	require.Empty(t, a.Findings("mixer"))

	payOut()
	last := c.Blocks[c.Height()]
	record := st.Blk(last)
	folder.Append("blk00000.dat", record[:100]) // as a node is caught writing it
	a.OK("scan", folder.Dir)
	folder.Append("blk00000.dat", record[100:])
	a.AwaitTip(job, last.Hash.String())
	require.Len(t, a.Findings("mixer"), 1)
}

func TestOnlyOneJobFollows(t *testing.T) {
	t.Parallel()
	n, a := craft.NewNode(t, 10), harness.New(t)
	a.Run("scan", n.Dir, "--follow", "--to", "5").Expect(t, 2, "no last height")
	a.Run("scan", t.TempDir(), "--follow").Expect(t, 1, "holds no blocks")

	first, job := a.Follow(n.Dir)
	// One that cannot start leaves the first at work.
	a.Run("scan", t.TempDir(), "--follow").Expect(t, 1, "holds no blocks")
	n.Grow(0, 1)
	a.AwaitTip(job, n.Tip())

	second, job := a.Follow(n.Dir, "--range-size", "1MB")
	first.Wait().Expect(t, 1, job+" follows in its place")
	// The folder was the first command's, and the second takes it over.
	n.Grow(0, 1)
	a.AwaitTip(job, n.Tip())
	a.OK("jobs", "cancel", job)
	second.Wait().Expect(t, 1, "cancelled")
}

func TestTheSameCommandGoesOnWithoutAFirstScan(t *testing.T) {
	t.Parallel()
	n, a := craft.NewNode(t, 10), harness.New(t)
	flags := []string{"--rescan", "--shards", "3"}
	p, job := a.Follow(n.Dir, flags...)
	a.OK("scan", n.Dir, "--rescan", "--shards", "2")
	// Jobs are timed in seconds, and one of the second in which a follower ends counts as after it.
	time.Sleep(time.Second)
	p.Kill()

	// As after a power cut, Assay is back before its source.
	for _, name := range []string{"blk00000.dat", "blk00001.dat"} {
		require.NoError(t, os.Rename(n.Path(name), filepath.Join(n.Dir, "..", name)))
	}
	p, _ = a.Follow(n.Dir, flags...)
	require.True(t, p.Await("Cannot follow for now", 1), p.Stderr())
	for _, name := range []string{"blk00000.dat", "blk00001.dat"} {
		require.NoError(t, os.Rename(filepath.Join(n.Dir, "..", name), n.Path(name)))
	}
	n.Grow(0, 1)
	a.AwaitTip(job, n.Tip())
	require.Equal(t, 2, a.Status().Shards)

	// Once another scan has come between, the flags count again.
	p.Kill()
	a.Scan(n.Dir)
	a.Follow(n.Dir, flags...)
	require.Equal(t, 3, a.Status().Shards)
}
