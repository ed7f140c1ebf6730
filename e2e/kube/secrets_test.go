package kube

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/backends"
)

func secretsScript(t *testing.T, args ...string) []byte {
	t.Helper()
	backends.Program(t, "openssl")
	backends.Program(t, "kubectl")
	return run(t, inRepository(t, "k8s/secrets.sh"), args...)
}

func (m manifests) secret(t *testing.T, name, key string) []byte {
	t.Helper()
	value, err := base64.StdEncoding.DecodeString(m.get(t, "Secret", name).Data[key])
	require.NoError(t, err)
	require.NotEmpty(t, value, "%s of the secret %s", key, name)
	return value
}

func (m manifests) authority(t *testing.T, name, key string) *x509.CertPool {
	t.Helper()
	pool := x509.NewCertPool()
	require.True(t, pool.AppendCertsFromPEM(m.secret(t, name, key)))
	return pool
}

func (m manifests) keyPair(t *testing.T, name string) tls.Certificate {
	t.Helper()
	pair, err := tls.X509KeyPair(m.secret(t, name, "tls.crt"), m.secret(t, name, "tls.key"))
	require.NoError(t, err)
	return pair
}

// The test that starts the processes reaches them on loopback, so their real names are checked here.
func TestEveryAddressHasAPodAndACertificate(t *testing.T) {
	t.Parallel()
	secrets := decode(t, secretsScript(t, t.TempDir(), "assay.example.com"))
	verify := func(t *testing.T, server, client, address string) {
		t.Helper()
		host, _, err := net.SplitHostPort(address)
		require.NoError(t, err)
		_, err = secrets.keyPair(t, server).Leaf.Verify(x509.VerifyOptions{DNSName: host, Roots: secrets.authority(t, client, "ca.crt")})
		require.NoError(t, err)
	}
	verify(t, "assay-tls", "assay-tls", "assay.example.com:443")
	eachOverlay(t, func(t *testing.T, text []byte) {
		m := decode(t, text)
		shards := m.get(t, "StatefulSet", "assay-shard")
		m.get(t, "Service", shards.Spec.ServiceName)
		env := m.plainEnv(t, shards)
		var want []string
		for i := range shards.Spec.Replicas {
			want = append(want, fmt.Sprintf("%s-%d.%s.%s.svc%s", shards.Metadata.Name, i, shards.Spec.ServiceName, shards.Metadata.Namespace, env["ASSAY_LISTEN"]))
			verify(t, "assay-tls", "assay-tls", want[i])
		}
		require.Equal(t, strings.Join(want, ","), env["ASSAY_SHARD_ADDRS"])
		gateway := m.get(t, "Service", "assay-gateway").Metadata
		verify(t, "assay-tls", "assay-tls", gateway.Name+"."+gateway.Namespace+".svc:7400")
		verify(t, "nats-server", "assay-nats", strings.TrimPrefix(env["ASSAY_NATS"], "tls://"))
		verify(t, "temporal-server", "assay-temporal", env["ASSAY_TEMPORAL"])
	})
}

func TestASecondRunRenewsOnlyTheCertificates(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "my secrets")
	before, after := decode(t, secretsScript(t, dir)), decode(t, secretsScript(t, dir))
	for _, secret := range before.all(t, "Secret") {
		for key, value := range secret.Data {
			renewed := after.get(t, "Secret", secret.Metadata.Name).Data[key] != value
			require.Equal(t, key == "tls.crt", renewed, "%s of %s", key, secret.Metadata.Name)
		}
	}
	require.NoError(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		require.NoError(t, err)
		require.Zero(t, info.Mode().Perm()&0o077, "others can read %s", path)
		return nil
	}))
	token, err := os.ReadFile(filepath.Join(dir, "operator.token"))
	require.NoError(t, err)
	require.NotContains(t, string(after.secret(t, "assay-tokens", "tokens")), string(token))
}
