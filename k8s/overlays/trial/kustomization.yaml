apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: assay

resources:
  - ../../base
  - blocks.yaml
  # Runs once. Take it out afterwards, or to bring blocks of your own.
  - simulate.yaml

images:
  - {name: assay, newName: assay, newTag: dev}

# The number of shards and their addresses change together.
replicas:
  - {name: assay-shard, count: 3}
configMapGenerator:
  - name: assay
    behavior: merge
    literals:
      - ASSAY_SHARD_ADDRS=assay-shard-0.assay-shard.assay.svc:7400,assay-shard-1.assay-shard.assay.svc:7400,assay-shard-2.assay-shard.assay.svc:7400

patches:
  - path: one-node.yaml
  - target: {kind: Deployment, name: assay-gateway}
    patch: |
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: --source=simulated=/blocks/simulated}
