package kube

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestOnlyTheParsersGetANodesLogin(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS(inRepository(t, "k8s"))))
	overlay := filepath.Join(dir, "overlays", "mainnet")
	text, err := os.ReadFile(filepath.Join(overlay, "kustomization.yaml"))
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(overlay, "kustomization.yaml"), append(text, "components: [../../components/node]\n"...), 0o600))
	m := decode(t, run(t, "kustomize", "build", overlay))

	require.Contains(t, m.get(t, "Deployment", "assay-gateway").Spec.Template.Spec.Containers[0].Args, "--source=node=$(ASSAY_NODE)")
	require.Equal(t, "assay", m.get(t, "NetworkPolicy", "assay-to-node").Metadata.Namespace)
	var holders []string
	for _, workload := range m.all(t, "Deployment", "StatefulSet") {
		require.NotEmpty(t, m.plainEnv(t, workload)["ASSAY_NODE"])
		for _, volume := range workload.Spec.Template.Spec.Volumes {
			require.NotEqual(t, "assay-blocks", volume.PersistentVolumeClaim.ClaimName)
			if volume.Secret.SecretName == "assay-node" {
				holders = append(holders, workload.Metadata.Name)
			}
		}
	}
	require.Equal(t, []string{"assay-parser"}, holders)
}
