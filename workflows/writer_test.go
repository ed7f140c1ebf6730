package workflows

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/internal/catalog"
)

func TestWhoMayWriteBesideARescan(t *testing.T) {
	t.Parallel()
	const rescan = "scan-1"
	for _, c := range []struct {
		job, blocker, pending string
		rescanEnded, kept     bool
	}{
		{job: "follow-1", kept: true},
		{job: "backup-1", blocker: rescan, kept: true},
		{job: "scan-2", blocker: rescan, kept: true},
		{job: rescan, rescanEnded: true, pending: "build"},
		{job: "follow-1", rescanEnded: true, kept: true},
		{job: "backup-1", rescanEnded: true, kept: true},
		{job: "scan-2", rescanEnded: true, pending: "build"},
	} {
		s := &catalog.State{Graph: "served", Beside: &catalog.Beside{Job: rescan, Pending: "build"}}
		require.Equal(t, c.blocker, admit(s, c.job, map[string]bool{"": true, c.job: true, rescan: c.rescanEnded}), c)
		require.Equal(t, c.blocker == "", s.Writer == c.job, c)
		require.Equal(t, c.pending, s.Pending, c)
		require.Equal(t, c.kept, s.Beside != nil, c)
	}
}

func TestTheTimeToRetryARescanStartsWhenItStops(t *testing.T) {
	t.Parallel()
	s := &catalog.State{Writer: "follow-1", Beside: &catalog.Beside{Job: "scan-1", Since: 1}}
	leave(s, "scan-1", time.Unix(2, 0))
	require.Equal(t, "follow-1", s.Writer)
	leave(s, "follow-1", time.Unix(3, 0))
	require.Equal(t, &catalog.State{Beside: &catalog.Beside{Job: "scan-1", Since: 2}}, s)
}

func TestABusyFollowerTakesTurns(t *testing.T) {
	t.Parallel()
	s := new(catalog.State)
	try := func(job, ended string) string {
		return admit(s, job, map[string]bool{"": true, job: true, ended: true})
	}
	require.Empty(t, try("follow-1", ""))
	require.Equal(t, "follow-1", try("backup-1", ""))
	leave(s, "follow-1", time.Now())
	require.Equal(t, "backup-1", try("follow-1", ""))
	require.Empty(t, try("backup-1", ""))
	leave(s, "backup-1", time.Now())
	require.Empty(t, try("follow-1", ""))

	// It waits neither for a job that has ended, nor for one that waits for a rescan.
	require.Equal(t, "follow-1", try("backup-2", ""))
	leave(s, "follow-1", time.Now())
	require.Empty(t, try("follow-1", "backup-2"))
	s.Beside = &catalog.Beside{Job: "scan-1"}
	require.Equal(t, "scan-1", try("backup-3", ""))
	leave(s, "follow-1", time.Now())
	require.Empty(t, try("follow-1", ""))
}
