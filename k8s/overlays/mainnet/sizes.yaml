# Two tasks of about 1 GiB.
apiVersion: apps/v1
kind: Deployment
metadata: {name: assay-parser}
spec:
  template:
    spec:
      containers:
        - name: assay
          resources:
            requests: {cpu: "2", memory: 3Gi}
            limits: {memory: 3Gi}
---
# Any grapher may get the one cluster task, of about 6 GiB, beside another of 1.5 GiB.
apiVersion: apps/v1
kind: Deployment
metadata: {name: assay-grapher}
spec:
  template:
    spec:
      containers:
        - name: assay
          resources:
            requests: {cpu: "2", memory: 14Gi}
            limits: {memory: 14Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: assay-detector}
spec:
  template:
    spec:
      containers:
        - name: assay
          resources:
            requests: {cpu: "1", memory: 4Gi}
            limits: {memory: 8Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: assay-trainer}
spec:
  template:
    spec:
      containers:
        - name: assay
          resources:
            requests: {cpu: "4", memory: 8Gi}
            limits: {memory: 32Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: assay-gateway}
spec:
  replicas: 2
  template:
    spec:
      containers:
        - name: assay
          resources:
            requests: {cpu: "1", memory: 2Gi}
            limits: {memory: 4Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: assay-orchestrator}
spec:
  template:
    spec:
      containers:
        - name: assay
          resources:
            requests: {cpu: "500m", memory: 1Gi}
            limits: {memory: 4Gi}
---
# A rescan of 850 GB holds 85% of that at its peak beside the old graph's 36%: 120 GiB a shard.
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: assay-shard}
spec:
  template:
    spec:
      containers:
        - name: assay
          resources:
            requests: {cpu: "2", memory: 4Gi}
            limits: {memory: 8Gi}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 200Gi}
---
# Room for one backup that includes the shards.
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: assay-backups}
spec:
  resources:
    requests: {storage: 400Gi}
