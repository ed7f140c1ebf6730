package follow

import (
	"maps"
	"math/rand/v2"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/craft"
	"github.com/assay-btc/assay/e2e/harness"
)

// Wherever a kill or a cancellation lands in the hand-over between a rescan and
// a follower, both go on, and leave a whole graph.
func TestTheHandOverSurvivesKillsAndCancellations(t *testing.T) {
	t.Parallel()
	n, a, random := craft.NewNode(t, 60), harness.New(t), rand.New(rand.NewPCG(5, 0))
	p, job := a.Follow(n.Dir)
	a.OK("watch", "add", "--min-btc", "0.00000001", "--from", "0")
	for round := range 4 {
		shards := strconv.Itoa(round%3 + 1)
		rescan := a.Detach("scan", n.Dir, "--rescan", "--range-size", "2KB", "--shards", shards).ID
		n.Grow(round%3, 3)
		time.Sleep(time.Duration(random.IntN(600)) * time.Millisecond)
		if round%2 == 0 {
			p.Kill()
			p, _ = a.Follow(n.Dir)
		} else {
			a.Run("jobs", "cancel", rescan) // it may be done already
			a.AwaitJob(rescan, func(j harness.Job) bool { return j.State == "done" || j.State == "cancelled" })
		}
		n.Grow(0, 1)
		a.OK("backup", filepath.Join(t.TempDir(), "backup"))
		a.AwaitTip(job, n.Tip())
		if a.Job(rescan).State != "done" {
			a.OK("jobs", "retry", rescan)
		}
		status := a.Status()
		require.Equal(t, n.Tip(), status.Tip)
		require.EqualValues(t, round%3+1, status.Shards)
	}
	require.Equal(t, harness.Fresh(t, n.Dir), a.Answer())
	a.OK("shards", "verify")

	// Each transaction of the final chain has one standing alert.
	standing := map[string]bool{}
	for _, e := range harness.Lines[struct {
		Event string
		ID    string `json:"alert_id"`
	}](a, "alerts") {
		_, known := standing[e.ID]
		require.Equal(t, e.Event != "raised", known)
		standing[e.ID] = e.Event != "retracted"
	}
	maps.DeleteFunc(standing, func(_ string, stands bool) bool { return !stands })
	require.Len(t, standing, int(a.Status().Transactions))
}
