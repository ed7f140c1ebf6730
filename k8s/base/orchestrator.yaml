apiVersion: apps/v1
kind: Deployment
metadata:
  name: assay-orchestrator
spec:
  selector:
    matchLabels: {app.kubernetes.io/component: orchestrator}
  template:
    metadata:
      labels: {app.kubernetes.io/component: orchestrator}
    spec:
      securityContext: {fsGroup: 65532, fsGroupChangePolicy: OnRootMismatch}
      containers:
        - name: assay
          args: [worker, orchestrator]
          volumeMounts: [{name: backups, mountPath: /backups}]
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {memory: 1Gi}
      volumes:
        - {name: backups, persistentVolumeClaim: {claimName: assay-backups}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: assay-backups
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 10Gi}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: assay-orchestrator
spec:
  scaleTargetRef: {name: assay-orchestrator}
  # Temporal's backlog leaves out running activities, so a busy worker looks idle:
  # keep one, and wait an hour before taking any other away.
  minReplicaCount: 1
  maxReplicaCount: 3
  advanced:
    horizontalPodAutoscalerConfig:
      behavior:
        scaleDown: {stabilizationWindowSeconds: 3600}
  triggers:
    - type: temporal
      authenticationRef: {name: assay-temporal}
      metadata:
        endpointFromEnv: ASSAY_TEMPORAL
        namespaceFromEnv: ASSAY_TEMPORAL_NAMESPACE
        taskQueue: assay-orchestrator
        queueTypes: workflow,activity
        targetQueueSize: "2"
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata:
  name: assay-temporal
spec:
  secretTargetRef:
    - {parameter: ca, name: assay-temporal, key: ca.crt}
    - {parameter: cert, name: assay-temporal, key: tls.crt}
    - {parameter: key, name: assay-temporal, key: tls.key}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: assay-orchestrator
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/component: orchestrator}
