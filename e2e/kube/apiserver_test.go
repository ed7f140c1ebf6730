package kube

import (
	"bytes"
	"crypto/rand"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/backends"
)

// apiServer is a real kube-apiserver with etcd, and no controllers or nodes.
type apiServer struct{ home, address, token string }

func startAPIServer(t *testing.T) apiServer {
	program, etcd := backends.Program(t, "kube-apiserver"), backends.Program(t, "etcd")
	backends.Program(t, "kubectl")
	s := apiServer{t.TempDir(), backends.Address(t), rand.Text()}
	clients, peers := "http://"+backends.Address(t), "http://"+backends.Address(t)
	backends.Run(t, etcd, "--listen-client-urls", clients, "--advertise-client-urls", clients,
		"--listen-peer-urls", peers, "--initial-advertise-peer-urls", peers, "--initial-cluster", "default="+peers)

	key, tokens := filepath.Join(s.home, "accounts.key"), filepath.Join(s.home, "tokens.csv")
	run(t, "openssl", "genrsa", "-out", key, "2048")
	require.NoError(t, os.WriteFile(tokens, []byte(s.token+",admin,1,system:masters\n"), 0o600))
	host, port, err := net.SplitHostPort(s.address)
	require.NoError(t, err)
	backends.Run(t, program, "--etcd-servers", clients, "--cert-dir", s.home, "--token-auth-file", tokens, "--authorization-mode=RBAC",
		"--bind-address", host, "--advertise-address", host, "--secure-port", port, "--endpoint-reconciler-type=none",
		"--service-cluster-ip-range=10.0.0.0/24", "--service-account-issuer=https://"+s.address,
		"--service-account-key-file", key, "--service-account-signing-key-file", key,
	).Await(func() error { return s.kubectl(nil, "get", "--raw", "/readyz") })
	return s
}

func (s apiServer) kubectl(stdin []byte, args ...string) error {
	cmd := exec.Command("kubectl", slices.Concat(args, []string{"--server", "https://" + s.address, "--token", s.token,
		"--certificate-authority", filepath.Join(s.home, "apiserver.crt")})...)
	cmd.Env = []string{"HOME=" + s.home}
	_, err := try(cmd, stdin)
	return err
}

// admit takes objects through validation and admission, and stores nothing.
func (s apiServer) admit(text []byte) error {
	return s.kubectl(text, "apply", "--server-side", "--dry-run=server", "--validate=strict", "--warnings-as-errors", "-f", "-")
}

// podsOf makes a pod of each workload, as its controller would. Pod security is
// enforced on pods alone, and so is a part of validation.
func podsOf(t *testing.T, m manifests) (pods []byte) {
	for _, o := range m.all(t, "Deployment", "StatefulSet", "Job") {
		spec := o.whole["spec"].(map[string]any)["template"].(map[string]any)["spec"].(map[string]any)
		for _, claim := range o.Spec.VolumeClaimTemplates {
			name := claim.Metadata.Name
			spec["volumes"] = append(spec["volumes"].([]any), map[string]any{"name": name, "persistentVolumeClaim": map[string]any{"claimName": name}})
		}
		pods = append(pods, marshal(t, map[string]any{"apiVersion": "v1", "kind": "Pod", "spec": spec,
			"metadata": map[string]any{"name": o.Metadata.Name, "namespace": o.Metadata.Namespace}})...)
	}
	return pods
}

func TestAnAPIServerAcceptsEveryOverlay(t *testing.T) {
	t.Parallel()
	trial := render(t, "trial")
	s := startAPIServer(t)
	require.NoError(t, s.kubectl(nil, "create",
		"-f", keda.file(t, "config/crd/bases/keda.sh_scaledobjects.yaml"),
		"-f", keda.file(t, "config/crd/bases/keda.sh_triggerauthentications.yaml"),
		"-f", operator.file(t, "example/prometheus-operator-crd/monitoring.coreos.com_podmonitors.yaml"),
		"-f", operator.file(t, "example/prometheus-operator-crd/monitoring.coreos.com_prometheusrules.yaml")))
	require.NoError(t, s.kubectl(nil, "wait", "--for=condition=Established", "crd", "--all"))
	namespace := decode(t, trial).get(t, "Namespace", "assay").whole
	require.NoError(t, s.kubectl(marshal(t, namespace), "apply", "--server-side", "-f", "-"))
	require.NoError(t, s.kubectl(nil, "create", "serviceaccount", "default", "--namespace", "assay"))

	eachOverlay(t, func(t *testing.T, text []byte) {
		m := decode(t, text)
		require.Equal(t, namespace, m.get(t, "Namespace", "assay").whole)
		require.NoError(t, s.admit(text))
		require.NoError(t, s.admit(podsOf(t, m)))
	})

	t.Run("secrets", func(t *testing.T) {
		for _, name := range []string{"nats", "temporal"} {
			require.NoError(t, s.kubectl(nil, "create", "namespace", name))
		}
		require.NoError(t, s.admit(secretsScript(t, t.TempDir())))
	})

	for _, mistake := range []struct {
		in                    []byte
		right, wrong, refusal string
	}{
		{trial, "readinessProbe:", "readynessProbe:", "readynessProbe"},
		{trial, "minReplicaCount:", "minReplicas:", "minReplicas"},
		{trial, "scheme: https", "scheme: gopher", "gopher"},
		{podsOf(t, decode(t, trial)), `"runAsNonRoot":true`, `"runAsNonRoot":false`, `forbidden: violates PodSecurity "restricted`},
	} {
		t.Run("refuses "+mistake.wrong, func(t *testing.T) {
			require.ErrorContains(t, s.admit(bytes.ReplaceAll(mistake.in, []byte(mistake.right), []byte(mistake.wrong))), mistake.refusal)
		})
	}
}
