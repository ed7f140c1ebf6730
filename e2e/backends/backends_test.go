package backends_test

import (
	"context"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/backends"
)

func TestNATSKeepsItsDataThroughAKill(t *testing.T) {
	t.Parallel()
	cluster := backends.StartNATS(t, backends.NATSOptions{Nodes: 3})
	_, err := nats.Connect(cluster.URL)
	require.ErrorIs(t, err, nats.ErrAuthorization)

	conn, err := nats.Connect(cluster.URL, nats.Token(cluster.Token), nats.ReconnectWait(50*time.Millisecond))
	require.NoError(t, err)
	defer conn.Close()
	js, err := jetstream.New(conn)
	require.NoError(t, err)
	kv, err := js.CreateKeyValue(t.Context(), jetstream.KeyValueConfig{Bucket: "kept", Replicas: 3})
	require.NoError(t, err)
	_, err = kv.PutString(t.Context(), "key", "value")
	require.NoError(t, err)

	cluster.Nodes[0].Restart()
	require.Eventually(t, func() bool {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		entry, err := kv.Get(ctx, "key")
		return err == nil && string(entry.Value()) == "value"
	}, time.Minute, 50*time.Millisecond)
}

func TestTemporalKeepsItsWorkflowsThroughAKill(t *testing.T) {
	t.Parallel()
	temporal := backends.StartTemporal(t)
	_, err := temporal.CLI("workflow", "start", "--workflow-id", "kept", "--type", "Any", "--task-queue", "any")
	require.NoError(t, err)

	temporal.Restart()
	out, err := temporal.CLI("workflow", "describe", "--workflow-id", "kept", "--output", "json")
	require.NoError(t, err)
	require.Contains(t, string(out), "WORKFLOW_EXECUTION_STATUS_RUNNING")
}
