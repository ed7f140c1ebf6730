package kube

import (
	"crypto/tls"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/backends"
)

// startBackends runs NATS and Temporal with the certificates and the token that
// secrets.sh made for them, in place of the addresses that env names.
func (n *node) startBackends(env map[string]string) (*backends.NATS, *backends.Temporal) {
	temporal := backends.StartTemporal(n.t)
	// This server cannot speak TLS itself.
	n.addresses[env["ASSAY_TEMPORAL"]] = terminateTLS(n.t, temporal.Address, &tls.Config{
		Certificates: []tls.Certificate{n.keyPair(n.t, "temporal-server")}, NextProtos: []string{"h2"},
		ClientAuth: tls.RequireAndVerifyClientCert, ClientCAs: n.authority(n.t, "temporal-server", "ca.crt"),
	})
	nats := backends.StartNATS(n.t, backends.NATSOptions{
		Nodes: 3, Token: string(n.secret(n.t, "nats-server", "token")),
		Cert: n.secretFile("nats-server", "tls.crt"), Key: n.secretFile("nats-server", "tls.key"),
	})
	n.addresses[strings.TrimPrefix(env["ASSAY_NATS"], "tls://")] = nats.Nodes[0].Address
	return nats, temporal
}

func (n *node) secretFile(name, key string) string {
	path := filepath.Join(n.t.TempDir(), key)
	require.NoError(n.t, os.WriteFile(path, n.secret(n.t, name, key), 0o600))
	return path
}

func terminateTLS(t *testing.T, server string, config *tls.Config) (address string) {
	listener, err := tls.Listen("tcp", "127.0.0.1:0", config)
	require.NoError(t, err)
	t.Cleanup(func() { listener.Close() })
	pass := func(to, from net.Conn) {
		_, _ = io.Copy(to, from) // either side may hang up
		to.Close()
	}
	go func() {
		for outside, err := listener.Accept(); err == nil; outside, err = listener.Accept() {
			inside, err := net.Dial("tcp", server)
			if err != nil {
				outside.Close()
				continue
			}
			go pass(inside, outside)
			go pass(outside, inside)
		}
	}()
	return listener.Addr().String()
}
