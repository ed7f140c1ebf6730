apiVersion: apps/v1
kind: Deployment
metadata:
  name: assay-detector
spec:
  selector:
    matchLabels: {app.kubernetes.io/component: detector}
  template:
    metadata:
      labels: {app.kubernetes.io/component: detector}
    spec:
      containers:
        - name: assay
          args: [worker, detector]
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {memory: 2Gi}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: assay-detector
spec:
  scaleTargetRef: {name: assay-detector}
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
        taskQueue: assay-detector
        queueTypes: activity
        targetQueueSize: "2"
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: assay-detector
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/component: detector}
