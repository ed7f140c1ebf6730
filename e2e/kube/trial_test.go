package kube

import (
	"crypto/tls"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/backends"
	"github.com/assay-btc/assay/e2e/harness"
)

func TestTheTrialScansFromZeroWorkers(t *testing.T) {
	t.Parallel()
	if _, err := os.Stat(podRoot); err != nil {
		t.Skip("the pods' paths need Linux's /proc")
	}
	private := t.TempDir()
	n := &node{append(decode(t, render(t, "trial")), decode(t, secretsScript(t, private))...), t, t.TempDir(), map[string]string{}}
	deployment := func(role string) object { return n.get(t, "Deployment", "assay-"+role) }
	scaling := func(role string) object { return n.get(t, "ScaledObject", "assay-"+role) }
	nats, temporal := n.startBackends(n.plainEnv(t, deployment("gateway")))

	job := n.prepare(n.get(t, "Job", "assay-simulate"), 0)
	require.NoError(t, n.exec(job, job.Args))
	want := harness.Fresh(t, filepath.Join(n.claim("assay-blocks"), "simulated"))

	shards := n.get(t, "StatefulSet", "assay-shard")
	pods := n.start(deployment("gateway"), deployment("gateway").Spec.Replicas)
	pods = append(pods, n.start(shards, shards.Spec.Replicas)...)
	for _, scaled := range n.all(t, "ScaledObject") {
		pods = append(pods, n.start(n.get(t, "Deployment", scaled.Spec.ScaleTargetRef.Name), scaled.Spec.MinReplicaCount)...)
	}
	backlog := func(role string) int { return natsBacklog(t, nats, scaling(role).Spec.Triggers[0].Metadata) }
	require.Zero(t, backlog("parser")+backlog("grapher"))

	client := operatorOf(t, pods[0], private)
	client.OK("scan", "simulated", "--detach")
	for _, role := range []string{"parser", "grapher"} {
		pods[0].Await(func() error { return unless(backlog(role) > 0, "the "+role+"s have no backlog") })
		pods = append(pods, n.start(deployment(role), 2)...)
	}
	client.Scan("simulated") // joins the job
	require.NotEmpty(t, want.Digest)
	require.Equal(t, want, client.Answer())
	pods[0].Await(func() error { return unless(backlog("parser")+backlog("grapher") == 0, "the workers would never stop") })

	client.OK("backup", "first")
	saved, err := os.ReadDir(filepath.Join(n.claim("assay-backups"), "first"))
	require.NoError(t, err)
	require.NotEmpty(t, saved)

	for _, role := range []string{"orchestrator", "detector", "trainer", "explainer"} {
		requirePolled(t, temporal, scaling(role).Spec.Triggers[0].Metadata)
	}
	scraped := map[string]string{}
	for _, p := range pods {
		scraped[p.role] += n.scrape(p)
	}
	requireExported(t, n.manifests, scraped)

	for _, p := range pods {
		require.Zero(t, p.Stop(p.grace), "the exit code of %s", p.name)
		require.Error(t, n.exec(p, p.LivenessProbe.Exec.Command[1:]), "the probe of %s, which has stopped", p.name)
	}
}

// operatorOf is the command line as docs/operating/kubernetes.md sets it up.
func operatorOf(t *testing.T, gateway *pod, private string) *harness.Assay {
	token, err := os.ReadFile(filepath.Join(private, "operator.token"))
	require.NoError(t, err)
	client := harness.New(t).With("ASSAY_SERVER="+gateway.address, "ASSAY_TOKEN="+string(token), "ASSAY_TLS_CA="+filepath.Join(private, "assay-ca.crt"))
	client.Data = ""
	return client
}

// requirePolled checks that a temporal trigger watches queues that a worker really takes from.
func requirePolled(t *testing.T, temporal *backends.Temporal, metadata map[string]string) {
	for kind := range strings.SplitSeq(metadata["queueTypes"], ",") {
		out, err := temporal.CLI("task-queue", "describe", "--task-queue", metadata["taskQueue"], "--task-queue-type", kind, "--output", "json")
		require.NoError(t, err)
		var queue struct{ Pollers []any }
		require.NoError(t, json.Unmarshal(out, &queue))
		require.NotEmpty(t, queue.Pollers, "nobody polls %s for %s tasks", metadata["taskQueue"], kind)
	}
}

// scrape reads a pod's metrics as the PodMonitor tells Prometheus to.
func (n *node) scrape(p *pod) string {
	e := n.get(n.t, "PodMonitor", "assay").Spec.PodMetricsEndpoints[0]
	ca, token := e.TLSConfig.CA.Secret, e.Authorization.Credentials
	client := &http.Client{Timeout: time.Minute, Transport: &http.Transport{
		TLSClientConfig:   &tls.Config{ServerName: e.TLSConfig.ServerName, RootCAs: n.authority(n.t, ca.Name, ca.Key)},
		ForceAttemptHTTP2: true, DisableKeepAlives: true, // Prometheus offers HTTP/2 as well
	}}
	request, err := http.NewRequest(http.MethodGet, e.Scheme+"://"+p.address+e.Path, nil)
	require.NoError(n.t, err)
	request.Header.Set("Authorization", "Bearer "+string(n.secret(n.t, token.Name, token.Key)))
	answer, err := client.Do(request)
	require.NoError(n.t, err)
	defer answer.Body.Close()
	text, err := io.ReadAll(answer.Body)
	require.NoError(n.t, err)
	require.Equal(n.t, http.StatusOK, answer.StatusCode, "%s: %s", p.name, text)
	return string(text)
}

func unless(holds bool, problem string) error {
	if holds {
		return nil
	}
	return errors.New(problem)
}
