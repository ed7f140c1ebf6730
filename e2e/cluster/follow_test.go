package cluster

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/craft"
	"github.com/assay-btc/assay/e2e/harness"
)

func TestAClusterFollows(t *testing.T) {
	t.Parallel()
	n := craft.NewNode(t, 50)
	r := rig{Cluster: Start(t, Options{Sources: map[string]string{"chain": n.Dir}}), t: t, rescans: new(int)}
	job := r.Detach("scan", "chain", "--follow").ID
	r.AwaitTip(job, n.Tip())

	n.Grow(3, 4)
	r.AwaitTip(job, n.Tip())
	rescan := r.Detach(r.rescan()...).ID
	n.Grow(1, 2)
	r.AwaitTip(job, n.Tip())
	r.want = harness.Fresh(t, n.Dir)
	r.right(rescan)

	r.OK("jobs", "cancel", job)
	r.ended(job, "cancelled")
	r.keepHistory("follow", job)
	require.Nil(t, r.Status().Job)
}
