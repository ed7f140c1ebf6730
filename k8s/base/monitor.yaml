# Gives every series job="assay", and its pod's role as "component".
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: assay
spec:
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels: {app.kubernetes.io/name: assay}
  podMetricsEndpoints:
    - port: https
      scheme: https
      path: /metrics
      interval: 30s
      authorization:
        credentials: {name: assay-metrics, key: token}
      tlsConfig:
        # Prometheus dials a pod's address, so the certificate has this name for it.
        serverName: pods.assay.svc
        ca:
          secret: {name: assay-tls, key: ca.crt}
      relabelings:
        - sourceLabels: [__meta_kubernetes_pod_label_app_kubernetes_io_component]
          targetLabel: component
