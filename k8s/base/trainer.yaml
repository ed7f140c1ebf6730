apiVersion: apps/v1
kind: Deployment
metadata:
  name: assay-trainer
spec:
  selector:
    matchLabels: {app.kubernetes.io/component: trainer}
  template:
    metadata:
      labels: {app.kubernetes.io/component: trainer}
    spec:
      containers:
        - name: assay
          args: [worker, trainer]
          resources:
            requests: {cpu: 500m, memory: 512Mi}
            limits: {memory: 4Gi}
          # Scoring passes neighbours' summaries through a file, of about 1 GB.
          volumeMounts: [{name: scratch, mountPath: /tmp}]
      volumes: [{name: scratch, emptyDir: {sizeLimit: 8Gi}}]
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: assay-trainer
spec:
  scaleTargetRef: {name: assay-trainer}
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
        taskQueue: assay-trainer
        queueTypes: activity
        targetQueueSize: "1"
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: assay-trainer
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/component: trainer}
