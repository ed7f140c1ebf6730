// Package kube tests the manifests in k8s/ as far as that can be done without a
// kubelet: against a real API server, promtool and KEDA's schemas, and by
// starting the processes that they describe.
package kube
