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

	// Other jobs run in between, and the follower mends what they undo.
	a.OK("backup", filepath.Join(t.TempDir(), "backup"))
	a.OK("shards", "replay", "0")
	a.OK("scan", n.Dir, "--rescan", "--to", "20")
	a.AwaitJob(job, func(harness.Job) bool { return a.Status().Tip == n.Tip() })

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

	first, _ := a.Follow(n.Dir)
	second, job := a.Follow(n.Dir, "--range-size", "1MB")
	first.Wait().Expect(t, 1, job+" follows in its place")
	// The folder was the first command's, and the second takes it over.
	n.Grow(0, 1)
	a.AwaitTip(job, n.Tip())
	a.OK("jobs", "cancel", job)
	second.Wait().Expect(t, 1, "cancelled")
}
