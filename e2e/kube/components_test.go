package kube

import (
	"os"
	"path"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// withComponent builds the mainnet overlay with one of k8s/components.
func withComponent(t *testing.T, name string) manifests {
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS(inRepository(t, "k8s"))))
	overlay := filepath.Join(dir, "overlays", "mainnet")
	text, err := os.ReadFile(filepath.Join(overlay, "kustomization.yaml"))
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(overlay, "kustomization.yaml"), append(text, "components: [../../components/"+name+"]\n"...), 0o600))
	return decode(t, run(t, "kustomize", "build", overlay))
}

// holders lists the workloads that mount a Secret.
func (m manifests) holders(t *testing.T, secret string) (names []string) {
	for _, workload := range m.all(t, "Deployment", "StatefulSet") {
		for _, volume := range workload.Spec.Template.Spec.Volumes {
			if volume.Secret.SecretName == secret {
				names = append(names, workload.Metadata.Name)
			}
		}
	}
	return names
}

func TestOnlyTheParsersGetANodesLogin(t *testing.T) {
	t.Parallel()
	m := withComponent(t, "node")
	require.Contains(t, m.get(t, "Deployment", "assay-gateway").Spec.Template.Spec.Containers[0].Args, "--source=node=$(ASSAY_NODE)")
	require.Equal(t, "assay", m.get(t, "NetworkPolicy", "assay-to-node").Metadata.Namespace)
	for _, workload := range m.all(t, "Deployment", "StatefulSet") {
		require.NotEmpty(t, m.plainEnv(t, workload)["ASSAY_NODE"])
		for _, volume := range workload.Spec.Template.Spec.Volumes {
			require.NotEqual(t, "assay-blocks", volume.PersistentVolumeClaim.ClaimName)
		}
	}
	require.Equal(t, []string{"assay-parser"}, m.holders(t, "assay-node"))
}

func TestOnlyTheDetectorsGetTheReceivers(t *testing.T) {
	t.Parallel()
	m := withComponent(t, "receivers")
	require.Equal(t, []string{"assay-detector"}, m.holders(t, "assay-receivers"))
	require.Equal(t, "assay", m.get(t, "NetworkPolicy", "assay-to-receivers").Metadata.Namespace)
	detector := m.get(t, "Deployment", "assay-detector")
	mount := struct{ Name, MountPath string }{"receivers", path.Dir(m.plainEnv(t, detector)["ASSAY_RECEIVERS"])}
	require.Contains(t, detector.Spec.Template.Spec.Containers[0].VolumeMounts, mount)
}
