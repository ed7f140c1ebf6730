# An overlay sets the replicas, and lists as many in ASSAY_SHARD_ADDRS.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: assay-shard
spec:
  serviceName: assay-shard
  podManagementPolicy: Parallel
  selector:
    matchLabels: {app.kubernetes.io/component: shard}
  template:
    metadata:
      labels: {app.kubernetes.io/component: shard}
    spec:
      securityContext: {fsGroup: 65532, fsGroupChangePolicy: OnRootMismatch}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/component: shard}
      containers:
        - name: assay
          # A data folder must belong to its user, and the volume's top belongs to root.
          args: [worker, shard, --data=/data/assay]
          env:
            - name: ASSAY_SHARD
              valueFrom:
                fieldRef:
                  fieldPath: metadata.labels['apps.kubernetes.io/pod-index']
          volumeMounts: [{name: data, mountPath: /data}]
          resources:
            requests: {cpu: 250m, memory: 512Mi}
            limits: {memory: 2Gi}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 10Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: assay-shard
spec:
  clusterIP: None
  # A name that vanished during a restart would stay unknown in DNS caches.
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/component: shard}
  ports: [{name: https, port: 7400, targetPort: https}]
---
# A shard has no copy: while one is down, the queries that need it fail.
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: assay-shard
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/component: shard}
