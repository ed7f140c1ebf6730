apiVersion: apps/v1
kind: Deployment
metadata:
  name: assay-grapher
spec:
  selector:
    matchLabels: {app.kubernetes.io/component: grapher}
  template:
    metadata:
      labels: {app.kubernetes.io/component: grapher}
    spec:
      containers:
        - name: assay
          args: [worker, grapher]
          env: [{name: ASSAY_SLOTS, value: "2"}]
          resources:
            requests: {cpu: 500m, memory: 512Mi}
            limits: {memory: 4Gi}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: assay-grapher
spec:
  scaleTargetRef: {name: assay-grapher}
  minReplicaCount: 0
  maxReplicaCount: 4
  pollingInterval: 5
  # Longer than the pause between two stages.
  cooldownPeriod: 300
  triggers:
    - type: nats-jetstream
      metadata:
        # Headless, because KEDA finds the consumer's leader as NODE.ENDPOINT.
        natsServerMonitoringEndpoint: nats-headless.nats.svc:8222
        account: $G
        stream: ASSAY_WORK
        consumer: grapher
        # Waiting and running tasks for each pod: its ASSAY_SLOTS.
        lagThreshold: "2"
    # A follower's tasks, which pass those of a rescan.
    - type: nats-jetstream
      metadata:
        natsServerMonitoringEndpoint: nats-headless.nats.svc:8222
        account: $G
        stream: ASSAY_WORK
        consumer: grapher-express
        lagThreshold: "2"
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: assay-grapher
spec:
  maxUnavailable: 25%
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/component: grapher}
