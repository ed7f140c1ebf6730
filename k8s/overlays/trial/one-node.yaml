# A trial needs no storage that several nodes can share.
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: assay-backups}
spec:
  accessModes: [ReadWriteOnce]
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: assay-orchestrator}
spec:
  maxReplicaCount: 1
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: assay-orchestrator}
spec:
  strategy: {type: Recreate}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: assay-parser}
spec:
  template:
    spec:
      affinity:
        podAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels: {app.kubernetes.io/component: parser}
