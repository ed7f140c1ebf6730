package kube

import (
	"encoding/json"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/backends"
)

// A trigger's metadata is a free map to the API server, so KEDA's own list of parameters judges it.
func TestTriggersFitKEDAsScalers(t *testing.T) {
	t.Parallel()
	eachOverlay(t, func(t *testing.T, text []byte) {
		m := decode(t, text)
		for _, scaled := range m.all(t, "ScaledObject") {
			target := m.get(t, "Deployment", scaled.Spec.ScaleTargetRef.Name)
			require.NotContains(t, target.whole["spec"], "replicas", "each apply would undo the scaling")
			env := m.plainEnv(t, target)
			for _, trigger := range scaled.Spec.Triggers {
				checkTrigger(t, m, trigger, env)
				if trigger.Type == "temporal" {
					require.Positive(t, scaled.Spec.MinReplicaCount, "a busy worker looks idle")
				} else {
					require.Zero(t, scaled.Spec.MinReplicaCount)
					require.Equal(t, env["ASSAY_SLOTS"], trigger.Metadata["lagThreshold"])
				}
			}
		}
	})
}

type parameter struct {
	Name, Default, DeprecatedAnnounce string
	Optional                          bool

	InMetadata       bool `json:"metadataVariableReadable"`
	InEnv            bool `json:"envVariableReadable"`
	InAuthentication bool `json:"triggerAuthenticationVariableReadable"`
}

func checkTrigger(t *testing.T, m manifests, trigger trigger, env map[string]string) {
	text, err := os.ReadFile(keda.file(t, "schema/generated/scalers-schema.json"))
	require.NoError(t, err)
	var schema struct {
		Scalers []struct {
			Type       string
			Parameters []parameter
		}
	}
	require.NoError(t, json.Unmarshal(text, &schema))
	known := map[string]parameter{}
	for _, scaler := range schema.Scalers {
		for _, p := range scaler.Parameters {
			if scaler.Type == trigger.Type && p.DeprecatedAnnounce == "" {
				known[p.Name] = p
			}
		}
	}
	for key, value := range trigger.Metadata {
		name, fromEnv := strings.CutSuffix(key, "FromEnv")
		require.True(t, fromEnv && known[name].InEnv && env[value] != "" || !fromEnv && known[name].InMetadata, "%s cannot read %s", trigger.Type, key)
		delete(known, name)
	}
	if name := trigger.AuthenticationRef.Name; name != "" {
		for _, ref := range m.get(t, "TriggerAuthentication", name).Spec.SecretTargetRef {
			require.True(t, known[ref.Parameter].InAuthentication, "%s cannot read %s", trigger.Type, ref.Parameter)
			delete(known, ref.Parameter)
		}
	}
	for _, p := range known {
		require.True(t, p.Optional || p.Default != "", "%s needs %s", trigger.Type, p.Name)
	}
}

// natsBacklog reads what the nats-jetstream scaler does: it asks each node's
// monitoring port until one leads the consumer, and fails if none does.
func natsBacklog(t *testing.T, nats *backends.NATS, metadata map[string]string) int {
	t.Helper()
	for _, node := range nats.Nodes {
		for _, c := range consumers(t, node.Monitor, metadata["account"]) {
			if c.Stream == metadata["stream"] && c.Name == metadata["consumer"] && c.Cluster.Leader == node.Name {
				return c.Waiting + c.Running
			}
		}
	}
	t.Fatalf("KEDA would find no consumer for %v", metadata)
	return 0
}

type consumer struct {
	Name    string
	Stream  string `json:"stream_name"`
	Waiting int    `json:"num_pending"`
	Running int    `json:"num_ack_pending"`
	Cluster struct{ Leader string }
}

func consumers(t *testing.T, monitor, account string) (found []consumer) {
	query := url.Values{"acc": {account}, "consumers": {"true"}, "config": {"true"}}
	answer, err := http.Get("http://" + monitor + "/jsz?" + query.Encode())
	require.NoError(t, err)
	defer answer.Body.Close()
	var report struct {
		Accounts []struct {
			Name    string
			Streams []struct {
				Consumers []consumer `json:"consumer_detail"`
			} `json:"stream_detail"`
		} `json:"account_details"`
	}
	require.NoError(t, json.NewDecoder(answer.Body).Decode(&report))
	for _, a := range report.Accounts {
		require.Equal(t, account, a.Name)
		for _, stream := range a.Streams {
			found = append(found, stream.Consumers...)
		}
	}
	return found
}
