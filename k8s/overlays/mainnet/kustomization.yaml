apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: assay

resources:
  - ../../base

images:
  - {name: assay, newName: assay, newTag: dev}

# The number of shards and their addresses change together.
replicas:
  - {name: assay-shard, count: 8}
configMapGenerator:
  - name: assay
    behavior: merge
    literals:
      - ASSAY_SHARD_ADDRS=assay-shard-0.assay-shard.assay.svc:7400,assay-shard-1.assay-shard.assay.svc:7400,assay-shard-2.assay-shard.assay.svc:7400,assay-shard-3.assay-shard.assay.svc:7400,assay-shard-4.assay-shard.assay.svc:7400,assay-shard-5.assay-shard.assay.svc:7400,assay-shard-6.assay-shard.assay.svc:7400,assay-shard-7.assay-shard.assay.svc:7400

patches:
  - path: sizes.yaml
  - path: scaling.yaml
