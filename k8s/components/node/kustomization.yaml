# Scan a node over RPC instead of its files.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

resources:
  - network.yaml

configMapGenerator:
  - name: assay
    behavior: merge
    literals:
      - ASSAY_NODE=https://node.bitcoin.svc:8334

patches:
  - path: parser.yaml
  - target: {kind: Deployment, name: assay-gateway}
    patch: |-
      - {op: test, path: /spec/template/spec/containers/0/args/1, value: --source=node=/blocks}
      - {op: replace, path: /spec/template/spec/containers/0/args/1, value: --source=node=$(ASSAY_NODE)}
