apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: assay-parser}
spec:
  maxReplicaCount: 32
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: assay-grapher}
spec:
  maxReplicaCount: 32
