apiVersion: apps/v1
kind: Deployment
metadata:
  name: assay-explainer
spec:
  selector:
    matchLabels: {app.kubernetes.io/component: explainer}
  template:
    metadata:
      labels: {app.kubernetes.io/component: explainer}
    spec:
      containers:
        - name: assay
          args: [worker, explainer]
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {memory: 2Gi}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: assay-explainer
spec:
  scaleTargetRef: {name: assay-explainer}
  # Temporal's backlog leaves out running activities, so a busy worker looks idle: keep one.
  # An explanation takes seconds, so taking another away loses little.
  minReplicaCount: 1
  maxReplicaCount: 3
  advanced:
    horizontalPodAutoscalerConfig:
      behavior:
        scaleDown: {stabilizationWindowSeconds: 300}
  triggers:
    - type: temporal
      authenticationRef: {name: assay-temporal}
      metadata:
        endpointFromEnv: ASSAY_TEMPORAL
        namespaceFromEnv: ASSAY_TEMPORAL_NAMESPACE
        taskQueue: assay-explainer
        queueTypes: activity
        targetQueueSize: "10"
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: assay-explainer
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/component: explainer}
