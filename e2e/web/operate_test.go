package web_test

import (
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/craft"
	"github.com/assay-btc/assay/e2e/harness"
)

// submit sends a form that starts a job, and gives the job's page once it has ended in a state.
func (v visitor) submit(path string, form url.Values, state string) answer {
	v.TB.Helper()
	a := v.post(path, form)
	id, ok := strings.CutPrefix(a.Path, "/jobs/")
	require.True(v.TB, ok, a.says())
	job := v.AwaitJob(id, func(j harness.Job) bool { return j.State != "queued" && j.State != "running" })
	require.Equal(v.TB, state, job.State, "%+v", job)
	a = v.page(a.Path)
	require.Equal(v.TB, state, a.Find("#job-state").Text())
	return a
}

func TestOperating(t *testing.T) {
	t.Parallel()
	node, late := craft.NewNode(t, 60), filepath.Join(t.TempDir(), "<b>late")
	s := serve(harness.New(t), "--source", "node="+node.Dir, "--source", "<i>late="+late)
	op := s.as(operator)

	empty := op.page("/operate")
	for _, text := range []string{"There is no graph yet", "The shards hold nothing", "No job has run here", "<i>late"} {
		require.Contains(t, empty.says(), text)
	}
	require.Equal(t, http.StatusBadRequest, op.post("/operate/scan", url.Values{"source": {"node"}, "to": {"ten"}}).Status)
	require.Equal(t, http.StatusForbidden, op.post("/operate/scan", url.Values{"source": {node.Dir + "/.."}}).Status)

	failed := op.submit("/operate/scan", url.Values{"source": {"<i>late"}, "to": {"20"}}, "failed")
	require.Contains(t, failed.says(), "<b>late")
	require.Zero(t, op.page("/operate").Find("main b, main i").Length()+failed.Find("main b").Length())
	require.NoError(t, os.CopyFS(late, os.DirFS(node.Dir)))
	require.Contains(t, op.submit(failed.Find("main form").AttrOr("action", ""), nil, "done").says(), "21 added")

	tab := s.tab(operator)
	tab.Visit(s.URL + "/operate")
	tab.Focus("main", "Source")
	tab.Keys("node")
	tab.Focus("main", "Follow")
	tab.Keys(" ")
	tab.Press("Start the scan")
	tab.See("Caught up to\n60")
	node.Grow(0, 2)
	tab.See("Caught up to\n62")
	tab.Press("Cancel")
	tab.See("cancelled", "Retry")
	want := s.Status()

	for _, n := range []string{"0", "2"} {
		require.NoError(t, os.RemoveAll(filepath.Join(s.Data, "shards", n)))
	}
	tab.Visit(s.URL + "/operate")
	tab.Press("Verify")
	tab.See("Every page was read", "One replay rebuilds all the damaged ones")
	tab.Press("Replay shard 2")
	tab.See("shard 0, 2", "See the shards")
	tab.Press("See the shards")
	tab.Press("Verify")
	tab.See("Every page is sound", want.Digest)

	for _, role := range []string{reader, analyst} {
		v := s.as(role)
		seen := v.page("/operate")
		require.Contains(t, seen.says(), want.Digest)
		require.Zero(t, seen.Find(`main form, a[href^="/temporal"]`).Length())
		require.NotContains(t, seen.says()+v.get("/api/v1/operations").Body, node.Dir)
		require.Contains(t, v.get("/api/v1/operations").Body, `"sources":[]`)
		for _, path := range []string{"/operate/scan", "/operate/replay", failed.Path + "/retry", failed.Path + "/cancel"} {
			require.Equal(t, http.StatusForbidden, v.post(path, url.Values{"source": {"node"}, "shard": {"0"}}).Status, path)
		}
	}
}

func TestTheTemporalUI(t *testing.T) {
	t.Parallel()
	s := demo(t)
	var job string // the demo's own scan, which is the oldest
	for _, j := range harness.Lines[harness.Job](s.Assay, "jobs", "list") {
		if j.Kind == "scan" {
			job = j.ID
		}
	}
	tab := s.tab(operator)
	tab.Visit(s.URL + "/operate")
	tab.Press("Temporal UI")
	tab.See(job, "COMPLETED")
	tab.PressIn("body", job)
	tab.See("Event History", "PlanScan")

	const api = "/temporal/api/v1/namespaces"
	op, workflow := s.as(operator), api+"/assay/workflows/"+job
	link := op.page("/jobs/"+job).Find(`a[href^="/temporal/"]`).AttrOr("href", "")
	require.Contains(t, tab.URL(), path.Dir(op.get(link).Path), "a job's page leads to the same run")
	require.Contains(t, op.get(workflow).Body, "WORKFLOW_EXECUTION_STATUS_COMPLETED")
	require.Contains(t, op.get(api+"/assay/workflows?namespace=temporal-system").Body, job)
	require.NotContains(t, op.get(api).Body, "temporal-system")
	for _, path := range []string{api + "/temporal-system", api + "/temporal-system/workflows", api + "/assay/../temporal-system/workflows", "/temporal/api/v1/releases", "/temporal/jobs/none"} {
		require.Equal(t, http.StatusNotFound, op.get(path).Status, path)
	}
	for _, path := range []string{workflow, workflow + "/terminate", workflow + "/cancel", workflow + "/reset", workflow + "/signal/x", api + "/assay/update"} {
		require.Equal(t, http.StatusMethodNotAllowed, op.post(path, nil).Status, path)
	}
	for _, path := range []string{"/temporal/", workflow, "/temporal/jobs/" + job} {
		require.Equal(t, http.StatusForbidden, s.as(analyst).get(path).Status)
		require.Contains(t, s.visitor().get(path).Path, "/signin")
	}
	audit, err := os.ReadFile(filepath.Join(s.Data, "audit.log"))
	require.NoError(t, err)
	require.Regexp(t, `"caller":"operator".*"GET `+workflow+`".*"OK"`, string(audit))
	require.Regexp(t, `"caller":"analyst".*"GET `+workflow+`".*"PermissionDenied"`, string(audit))
}
