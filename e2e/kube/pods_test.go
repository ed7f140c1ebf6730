package kube

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/backends"
	"github.com/assay-btc/assay/e2e/harness"
)

// podRoot stands for a container's "/". It names each process's own folder, so
// a path that one role hands to another means only what that other has mounted.
const podRoot = "/proc/self/cwd"

var serviceAddress = regexp.MustCompile(`[\w.-]+\.svc:\d+`)

// node stands in for a kubelet. It gives a process its manifest's arguments,
// environment and volumes, and changes only paths and addresses.
type node struct {
	manifests // the secrets too
	t         *testing.T
	claims    string
	// addresses maps each HOST:PORT of the cluster to one on loopback.
	addresses map[string]string
}

type pod struct {
	*backends.Server
	container
	name, role, address, root string
	env                       []string
	grace                     time.Duration
}

func (n *node) address(inCluster string) string {
	if n.addresses[inCluster] == "" {
		n.addresses[inCluster] = backends.Address(n.t)
	}
	return n.addresses[inCluster]
}

// prepare makes a pod's files and environment.
func (n *node) prepare(workload object, index int) *pod {
	spec := workload.Spec.Template.Spec
	p := &pod{
		container: spec.Containers[0], name: fmt.Sprint(workload.Metadata.Name, "-", index), root: n.t.TempDir(),
		role: workload.Spec.Template.Metadata.Labels["app.kubernetes.io/component"], grace: time.Duration(spec.TerminationGracePeriodSeconds) * time.Second,
	}
	for _, mount := range p.VolumeMounts {
		at := filepath.Join(p.root, mount.MountPath)
		require.NoError(n.t, os.MkdirAll(filepath.Dir(at), 0o755))
		require.NoError(n.t, os.Symlink(n.volume(workload, p, mount.Name), at))
	}
	env := n.plainEnv(n.t, workload)
	for name, value := range env {
		env[name] = localPath(value)
	}
	for _, variable := range p.Env {
		switch from := variable.ValueFrom; {
		case from.SecretKeyRef.Name != "":
			env[variable.Name] = string(n.secret(n.t, from.SecretKeyRef.Name, from.SecretKeyRef.Key))
		case from.FieldRef.FieldPath == "metadata.labels['apps.kubernetes.io/pod-index']":
			env[variable.Name] = strconv.Itoa(index)
		case from.ResourceFieldRef.Resource == "limits.memory":
			env[variable.Name] = p.Resources.Limits["memory"] + "B"
		default:
			require.NotEmpty(n.t, variable.Value, "the test cannot resolve %s", variable.Name)
		}
	}
	if port, listens := env["ASSAY_LISTEN"]; listens {
		p.address = n.address(fmt.Sprintf("%s.%s.%s.svc%s", p.name, workload.Spec.ServiceName, workload.Metadata.Namespace, port))
		env["ASSAY_LISTEN"] = p.address
	}
	for _, name := range slices.Sorted(maps.Keys(env)) {
		p.env = append(p.env, name+"="+serviceAddress.ReplaceAllStringFunc(env[name], n.address))
	}
	return p
}

// localPath moves a value, or the last part of FLAG=NAME=PATH, under podRoot if it is a path.
func localPath(value string) string {
	if at := strings.LastIndex(value, "=") + 1; strings.HasPrefix(value[at:], "/") {
		return value[:at] + podRoot + value[at:]
	}
	return value
}

func (n *node) volume(workload object, p *pod, name string) (dir string) {
	for _, claim := range workload.Spec.VolumeClaimTemplates {
		if claim.Metadata.Name == name {
			return n.claim(name + "-" + p.name)
		}
	}
	for _, v := range workload.Spec.Template.Spec.Volumes {
		if v.Name != name {
			continue
		}
		if claim := v.PersistentVolumeClaim.ClaimName; claim != "" {
			return n.claim(n.get(n.t, "PersistentVolumeClaim", claim).Metadata.Name)
		}
		if dir = n.t.TempDir(); v.EmptyDir != nil {
			return dir
		}
		items := v.Secret.Items
		if items == nil {
			for key := range n.get(n.t, "Secret", v.Secret.SecretName).Data {
				items = append(items, struct{ Key, Path string }{key, key})
			}
		}
		for _, item := range items {
			require.NoError(n.t, os.WriteFile(filepath.Join(dir, item.Path), n.secret(n.t, v.Secret.SecretName, item.Key), 0o644))
		}
	}
	require.NotEmpty(n.t, dir, "%s has no volume %s", p.name, name)
	return dir
}

// claim is a new file system as a pod with an fsGroup finds it. In a cluster
// root owns it, so a process that changed its mode would fail there.
func (n *node) claim(name string) string {
	const mode = os.ModeDir | os.ModeSetgid | 0o775
	dir := filepath.Join(n.claims, name)
	if os.Mkdir(dir, 0o700) != nil {
		return dir // another pod has it too
	}
	require.NoError(n.t, errors.Join(os.Mkdir(filepath.Join(dir, "lost+found"), 0o700), os.Chmod(dir, mode)))
	n.t.Cleanup(func() {
		info, err := os.Stat(dir)
		require.NoError(n.t, err)
		require.Equal(n.t, mode.String(), info.Mode().String(), "the mode of the volume %s", name)
	})
	return dir
}

func (n *node) argv(args []string) []string {
	argv := []string{harness.Binary(n.t)}
	for _, arg := range args {
		argv = append(argv, localPath(arg))
	}
	return argv
}

// exec runs assay inside a pod.
func (n *node) exec(p *pod, args []string) error {
	argv := n.argv(args)
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = p.root, p.env
	_, err := try(cmd, nil)
	return err
}

func (n *node) probes(p *pod) (err error) {
	for _, command := range [][]string{p.StartupProbe.Exec.Command, p.LivenessProbe.Exec.Command, p.ReadinessProbe.Exec.Command} {
		require.Equal(n.t, "assay", command[0], "the image has no other program")
		err = errors.Join(err, n.exec(p, command[1:]))
	}
	return err
}

// start runs pods of a workload, and waits for their probes to pass.
func (n *node) start(workload object, replicas int) (pods []*pod) {
	for index := range replicas {
		p := n.prepare(workload, index)
		p.Server = backends.RunIn(n.t, p.root, p.env, n.argv(p.Args)...)
		pods = append(pods, p)
	}
	for _, p := range pods {
		p.Await(func() error { return n.probes(p) })
	}
	return pods
}
