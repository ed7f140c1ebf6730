package kube

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
)

// object has those fields, of every kind, that the tests read.
type object struct {
	Kind     string
	Metadata metadata
	Data     map[string]string
	Spec     struct {
		Replicas    int
		ServiceName string
		Template    struct {
			Metadata metadata
			Spec     podSpec
		}
		VolumeClaimTemplates []struct{ Metadata metadata }

		ScaleTargetRef  reference
		MinReplicaCount int
		Triggers        []trigger
		SecretTargetRef []struct{ Parameter, Name, Key string }

		PodMetricsEndpoints []struct {
			Scheme, Path  string
			Authorization struct{ Credentials reference }
			TLSConfig     struct {
				ServerName string
				CA         struct{ Secret reference }
			}
		}
		Groups []struct {
			Rules []struct {
				Alert, Expr string
			}
		}
	}
	whole map[string]any
}

type metadata struct {
	Name, Namespace string
	Labels          map[string]string
}

type reference struct{ Name, Key string }

type trigger struct {
	Type              string
	Metadata          map[string]string
	AuthenticationRef reference
}

type podSpec struct {
	TerminationGracePeriodSeconds int

	Containers []container
	Volumes    []struct {
		Name                  string
		EmptyDir              *struct{}
		PersistentVolumeClaim struct{ ClaimName string }
		Secret                struct {
			SecretName string
			Items      []struct{ Key, Path string }
		}
	}
}

type container struct {
	Args    []string
	EnvFrom []struct{ ConfigMapRef reference }
	Env     []struct {
		Name, Value string
		ValueFrom   struct {
			SecretKeyRef     reference
			FieldRef         struct{ FieldPath string }
			ResourceFieldRef struct{ Resource string }
		}
	}
	Resources    struct{ Limits map[string]string }
	VolumeMounts []struct{ Name, MountPath string }

	StartupProbe, LivenessProbe, ReadinessProbe struct{ Exec struct{ Command []string } }
}

type manifests []object

func decode(t *testing.T, text []byte) (m manifests) {
	t.Helper()
	for documents := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var o object
		err := documents.Decode(&o.whole)
		if errors.Is(err, io.EOF) {
			return m
		}
		require.NoError(t, err)
		require.NoError(t, json.Unmarshal(marshal(t, o.whole), &o))
		m = append(m, o)
	}
}

func marshal(t *testing.T, v any) []byte {
	t.Helper()
	text, err := json.Marshal(v)
	require.NoError(t, err)
	return text
}

func render(t *testing.T, overlay string) []byte {
	t.Helper()
	return run(t, "kustomize", "build", filepath.Join(inRepository(t, "k8s"), "overlays", overlay))
}

func eachOverlay(t *testing.T, test func(t *testing.T, text []byte)) {
	entries, err := os.ReadDir(inRepository(t, "k8s/overlays"))
	require.NoError(t, err)
	require.NotEmpty(t, entries)
	for _, entry := range entries {
		t.Run(entry.Name(), func(t *testing.T) { test(t, render(t, entry.Name())) })
	}
}

func (m manifests) all(t *testing.T, kinds ...string) (found manifests) {
	t.Helper()
	for _, kind := range kinds {
		for _, o := range m {
			if o.Kind == kind {
				found = append(found, o)
			}
		}
	}
	require.NotEmpty(t, found, "no %s", kinds)
	return found
}

func (m manifests) get(t *testing.T, kind, name string) object {
	t.Helper()
	for _, o := range m {
		if o.Kind == kind && o.Metadata.Name == name {
			return o
		}
	}
	t.Fatalf("no %s is named %q", kind, name)
	return object{}
}

// plainEnv is the part of a workload's environment that the manifests spell out.
func (m manifests) plainEnv(t *testing.T, workload object) map[string]string {
	t.Helper()
	env, c := map[string]string{}, workload.Spec.Template.Spec.Containers[0]
	for _, from := range c.EnvFrom {
		for name, value := range m.get(t, "ConfigMap", from.ConfigMapRef.Name).Data {
			env[name] = value
		}
	}
	for _, variable := range c.Env {
		env[variable.Name] = variable.Value
	}
	return env
}
