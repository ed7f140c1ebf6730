# Send alerts to webhooks, or to other NATS servers.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

resources:
  - network.yaml

patches:
  - path: detector.yaml
