// Package catalogtest gives a test a catalog on a real JetStream server.
package catalogtest

import (
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/internal/catalog"
	"github.com/assay-btc/assay/internal/embedded/natsd"
)

// Open starts a server on a folder, until the test ends.
func Open(tb testing.TB, dir string) *catalog.Catalog {
	tb.Helper()
	server, err := natsd.Start(dir)
	require.NoError(tb, err)
	tb.Cleanup(server.Close)
	conn, err := server.Connect()
	require.NoError(tb, err)
	tb.Cleanup(conn.Close)
	js, err := jetstream.New(conn, jetstream.WithDefaultTimeout(time.Minute))
	require.NoError(tb, err)
	c, err := catalog.Open(tb.Context(), js, 1)
	require.NoError(tb, err)
	return c
}
