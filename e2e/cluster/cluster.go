// Package cluster runs Assay as a cluster of real processes on loopback: a
// Temporal server, three NATS nodes, the shards, the workers and a gateway.
package cluster

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/backends"
	"github.com/assay-btc/assay/e2e/harness"
)

// Options may be left empty, for three shards, two parsers and two graphers.
type Options struct {
	// Models starts the roles that train and explain.
	Models                    bool
	Shards, Parsers, Graphers int
	// Sources are the paths that callers may scan, by name.
	Sources map[string]string
	// Data gives some shards their data folders.
	Data map[int]string
	// TLS puts every port of Assay and NATS behind a certificate.
	TLS bool
	// Env is NAME=value variables for every role.
	Env []string
	// Binary is the program to run, if not the harness's.
	Binary string
}

// Cluster is stopped when its test ends. Its commands run as an operator.
type Cluster struct {
	*harness.Assay
	NATS     *backends.NATS
	Temporal *backends.Temporal

	Gateway, Orchestrator, Detector, Trainer *Process
	Explainers                               []*Process
	Shards, Parsers, Graphers                []*Process
	// Processes has every role that was ever started.
	Processes []*Process

	// Tokens has one for each of reader, analyst, operator and cluster.
	Tokens map[string]string
	// Backups is the gateway's folder for them, and CA the file to trust under TLS.
	Backups, CA string

	binary string
	env    []string
}

// Start returns once every process is ready. It needs the program temporal.
func Start(tb testing.TB, o Options) *Cluster {
	tb.Helper()
	c := &Cluster{Assay: harness.New(tb), Temporal: backends.StartTemporal(tb), Backups: tb.TempDir(), binary: o.Binary}
	if c.binary == "" {
		c.binary = harness.Binary(tb)
	}
	var key string
	if o.TLS {
		c.CA, key = certificate(tb)
		c.env = []string{"ASSAY_TLS_CERT=" + c.CA, "ASSAY_TLS_KEY=" + key, "ASSAY_TLS_CA=" + c.CA, "ASSAY_NATS_CA=" + c.CA}
	}
	c.NATS = backends.StartNATS(tb, backends.NATSOptions{Nodes: 3, Cert: c.CA, Key: key})
	addresses := make([]string, cmp.Or(o.Shards, 3))
	for n := range addresses {
		addresses[n] = backends.Address(tb)
	}
	tokens := c.makeTokens()
	c.env = slices.Concat(c.env, []string{
		"ASSAY_NATS=" + c.NATS.URL, "ASSAY_NATS_TOKEN=" + c.NATS.Token, "ASSAY_TEMPORAL=" + c.Temporal.Address,
		"ASSAY_SHARD_ADDRS=" + strings.Join(addresses, ","), "ASSAY_TOKENS=" + tokens, "ASSAY_CLUSTER_TOKEN=" + c.Tokens["cluster"],
	}, o.Env)

	for n, address := range addresses {
		data := cmp.Or(o.Data[n], tb.TempDir())
		c.Shards = append(c.Shards, c.launch("shard", address, "--shard", fmt.Sprint(n), "--data", data))
		c.Shards[n].Dir = filepath.Join(data, "shards", fmt.Sprint(n))
	}
	flags := []string{"--backups", c.Backups}
	for name, path := range o.Sources {
		flags = append(flags, "--source", name+"="+path)
	}
	role := func(name string, flags ...string) *Process { return c.launch(name, backends.Address(tb), flags...) }
	c.Gateway, c.Orchestrator, c.Detector = role("gateway", flags...), role("orchestrator"), role("detector")
	if o.Models {
		c.Trainer, c.Explainers = role("trainer"), []*Process{role("explainer"), role("explainer")}
	}
	for range cmp.Or(o.Parsers, 2) {
		c.Parsers = append(c.Parsers, role("parser"))
	}
	for range cmp.Or(o.Graphers, 2) {
		c.Graphers = append(c.Graphers, role("grapher"))
	}
	for _, p := range c.Processes {
		p.awaitReady()
	}
	c.Data, c.Flags = "", []string{"--server", c.Gateway.Address}
	c.Assay = c.With("ASSAY_TOKEN="+c.Tokens["operator"], "ASSAY_TLS_CA="+c.CA)
	return c
}

func (c *Cluster) makeTokens() (file string) {
	c.Tokens, file = map[string]string{"cluster": rand.Text()}, filepath.Join(c.TB.TempDir(), "tokens")
	var lines []byte
	for _, role := range []string{"reader", "analyst", "operator"} {
		c.Tokens[role] = rand.Text()
		lines = fmt.Appendf(lines, "%s-1 %[1]s %s\n", role, c.Tokens[role])
	}
	require.NoError(c.TB, os.WriteFile(file, lines, 0o600))
	return file
}
