apiVersion: apps/v1
kind: Deployment
metadata:
  name: assay-parser
spec:
  selector:
    matchLabels: {app.kubernetes.io/component: parser}
  template:
    metadata:
      labels: {app.kubernetes.io/component: parser}
    spec:
      containers:
        - name: assay
          args: [worker, parser]
          env: [{name: ASSAY_SLOTS, value: "2"}]
          volumeMounts: [{name: blocks, mountPath: /blocks, readOnly: true}]
          resources:
            requests: {cpu: 500m, memory: 512Mi}
            limits: {memory: 3Gi}
      volumes:
        - {name: blocks, persistentVolumeClaim: {claimName: assay-blocks, readOnly: true}}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: assay-parser
spec:
  scaleTargetRef: {name: assay-parser}
  minReplicaCount: 0
  maxReplicaCount: 4
  pollingInterval: 5
  cooldownPeriod: 300
  triggers:
    - type: nats-jetstream
      metadata:
        # Headless, because KEDA finds the consumer's leader as NODE.ENDPOINT.
        natsServerMonitoringEndpoint: nats-headless.nats.svc:8222
        account: $G
        stream: ASSAY_WORK
        consumer: parser
        # Waiting and running tasks for each pod: its ASSAY_SLOTS.
        lagThreshold: "2"
    # A follower's tasks, which pass those of a rescan.
    - type: nats-jetstream
      metadata:
        natsServerMonitoringEndpoint: nats-headless.nats.svc:8222
        account: $G
        stream: ASSAY_WORK
        consumer: parser-express
        lagThreshold: "2"
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: assay-parser
spec:
  maxUnavailable: 25%
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/component: parser}
