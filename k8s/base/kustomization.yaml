apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: assay

resources:
  - namespace.yaml
  - gateway.yaml
  - orchestrator.yaml
  - detector.yaml
  - trainer.yaml
  - explainer.yaml
  - parser.yaml
  - grapher.yaml
  - shard.yaml
  - network.yaml
  - monitor.yaml
  - alerts.yaml

labels:
  - pairs: {app.kubernetes.io/name: assay}
    includeTemplates: true

configMapGenerator:
  - name: assay
    envs: [assay.env]
  - name: assay-dashboard
    files: [assay.json=dashboard.json]
    options:
      disableNameSuffixHash: true
      labels: {grafana_dashboard: "1"}

# Each role gets only the credentials that it uses.
patches:
  - path: patches/pod.yaml
    target: {kind: Deployment|StatefulSet}
  - path: patches/nats.yaml
    target: {kind: Deployment}
  - path: patches/temporal.yaml
    target: {kind: Deployment, name: assay-(gateway|orchestrator|detector|trainer|explainer)}
