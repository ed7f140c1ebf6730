package backends

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// NATSOptions may be left empty, for one node without TLS.
type NATSOptions struct {
	// Nodes is 1, or 3 for a cluster.
	Nodes int
	// Token is what clients must present. By default it is random.
	Token string
	// Cert and Key are files. With them, clients must use TLS.
	Cert, Key string
}

// NATS is one server with JetStream, or a cluster of them.
type NATS struct {
	Nodes []*NATSNode
	// URL names every node, as --nats takes it.
	URL   string
	Token string
}

// NATSNode is one process of a NATS.
type NATSNode struct {
	*Server
	// Name is how JetStream names this node as a leader or replica.
	Name string
	// Address takes clients, and Monitor is the HTTP monitoring port.
	Address, Monitor string
}

// StartNATS returns once JetStream is ready on every node.
func StartNATS(tb testing.TB, o NATSOptions) *NATS {
	tb.Helper()
	program, err := natsServer()
	require.NoError(tb, err, "build nats-server")
	n := &NATS{Token: cmp.Or(o.Token, rand.Text())}
	routes := make([]string, max(o.Nodes, 1))
	var urls, routeURLs []string
	for i := range routes {
		routes[i] = Address(tb)
		routeURLs = append(routeURLs, "nats://"+routes[i])
	}
	for i, route := range routes {
		dir := tb.TempDir()
		node := &NATSNode{Name: fmt.Sprint("nats-", i), Address: Address(tb), Monitor: Address(tb)}
		config := map[string]any{
			"server_name": node.Name, "listen": node.Address, "http": node.Monitor,
			"authorization": map[string]any{"token": n.Token},
			"jetstream":     map[string]any{"store_dir": dir, "sync_interval": "always"},
		}
		if o.Cert != "" {
			config["tls"] = map[string]any{"cert_file": o.Cert, "key_file": o.Key}
		}
		if len(routes) > 1 {
			config["cluster"] = map[string]any{"name": "test", "listen": route, "routes": routeURLs}
		}
		text, err := json.MarshalIndent(config, "", " ")
		require.NoError(tb, err)
		file := filepath.Join(dir, "nats.conf")
		require.NoError(tb, os.WriteFile(file, text, 0o600))
		node.Server = Run(tb, program, "--config", file)
		n.Nodes, urls = append(n.Nodes, node), append(urls, "nats://"+node.Address)
	}
	for _, node := range n.Nodes {
		node.Await(node.healthy)
	}
	n.URL = strings.Join(urls, ",")
	return n
}

// Restart kills the node if it runs, starts it on its old files and ports, and
// waits until it has caught up. That needs most of the cluster to be running.
func (n *NATSNode) Restart() {
	n.tb.Helper()
	n.Kill()
	n.start()
	n.Await(n.healthy)
}

func (n *NATSNode) healthy() error {
	answer, err := (&http.Client{Timeout: 5 * time.Second}).Get("http://" + n.Monitor + "/healthz")
	if err != nil {
		return err
	}
	defer answer.Body.Close()
	if answer.StatusCode != http.StatusOK {
		return fmt.Errorf("/healthz: %s", answer.Status)
	}
	return nil
}

var natsServer = tool("nats-server")

// tool builds, once, a tool that go.mod names, into Go's build cache.
func tool(name string) func() (string, error) {
	return sync.OnceValues(func() (string, error) {
		cmd := exec.Command("go", "tool", "-n", name)
		cmd.Env, cmd.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
		path, err := cmd.Output()
		return strings.TrimSpace(string(path)), err
	})
}
