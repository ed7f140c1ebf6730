# The gateway mounts neither path: /blocks is the parsers', and /backups the orchestrator's.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: assay-gateway
spec:
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/component: gateway}
  template:
    metadata:
      labels: {app.kubernetes.io/component: gateway}
    spec:
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/component: gateway}
      containers:
        - name: assay
          args: [serve, --source=node=/blocks, --backups=/backups]
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {memory: 1Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: assay-gateway
spec:
  selector: {app.kubernetes.io/component: gateway}
  ports: [{name: https, port: 7400, targetPort: https}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: assay-gateway
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/component: gateway}
