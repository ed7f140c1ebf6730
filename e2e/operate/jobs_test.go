package operate

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/backends"
	"github.com/assay-btc/assay/e2e/craft"
	"github.com/assay-btc/assay/e2e/harness"
)

func serve(a *harness.Assay, flags ...string) *harness.Process {
	p := a.Start(append([]string{"serve", "--listen", "127.0.0.1:0"}, flags...)...)
	require.True(a.TB, p.Await(`"ready"`, 1), p.Stderr())
	return p
}

func TestAServerRunsDetachedJobsAcrossARestart(t *testing.T) {
	t.Parallel()
	a, n := harness.New(t), craft.NewNode(t, 300)
	scan := []string{"scan", n.Dir, "--range-size", "1"}
	a.Run(append(scan, "--detach")...).Expect(t, 1, "assay serve")

	server := serve(a, "-v")
	job := a.Detach(scan...)
	require.True(t, server.Await(".parse.", 1))
	require.Equal(t, "cancelled", harness.One[harness.Job](a, "jobs", "cancel", job.ID).State)
	a.Run("jobs", "cancel", job.ID).Expect(t, 1, "not running")

	require.Equal(t, job.ID, a.Detach("jobs", "retry", job.ID).ID)
	require.True(t, server.Await(".link.", 1))
	server.Signal(syscall.SIGTERM)
	server.Wait().Expect(t, 0)
	require.Equal(t, "interrupted", a.Job(job.ID).State)

	require.True(t, serve(a, "-v").Await(".index.", 1), "a new server goes on unasked")
	a.OK(scan...)
	sound(a, harness.Fresh(t, n.Dir))
	require.Len(t, harness.Lines[harness.Job](a, "jobs", "list"), 1)
	a.Run("jobs", "retry", job.ID).Expect(t, 1, "nothing to retry")
	a.Run("jobs", "show", "scan-0").Expect(t, 1, "no such job")
}

func TestAServerOnAFolderHasItsOwnToken(t *testing.T) {
	t.Parallel()
	a, n := scanned(t)
	address := backends.Address(t)
	serve(a, "--listen", address, "--source", "node="+n.Dir)
	token, err := os.ReadFile(filepath.Join(a.Data, "token"))
	require.NoError(t, err)

	remote := harness.New(t)
	remote.Data, remote.Flags = "", []string{"--server", address}
	remote.Run("status").Expect(t, 1, "token is missing")
	remote = remote.With("ASSAY_TOKEN=" + string(token))
	remote.Run("scan", t.TempDir()).Expect(t, 1, "sources: node")
	remote.Run("backup", t.TempDir()).Expect(t, 1, "no folder for backups")
	n.Grow(0, 3)
	require.EqualValues(t, 153, remote.Scan("node").Height)

	path := filepath.Join(a.Data, "audit.log")
	audit := files(t, a.Data, "audit.log")[path]
	require.Contains(t, audit, `"caller":"operator"`)
	require.NotContains(t, audit, strings.TrimSpace(string(token)))

	require.NoError(t, os.Rename(path, path+".1")) // as logrotate does
	remote.OK("block", "7")
	require.Contains(t, files(t, a.Data, "audit.log")[path], `"GetBlock"`)
	require.Equal(t, audit, files(t, a.Data, "audit.log.1")[path+".1"])
}
