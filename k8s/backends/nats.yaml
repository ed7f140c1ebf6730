# Values for the chart nats/nats, as release "nats" in the namespace "nats".
tlsCA: {enabled: true, secretName: nats-server}
config:
  nats:
    tls: {enabled: true, secretName: nats-server}
  cluster:
    enabled: true
    replicas: 3
    tls: {enabled: true, secretName: nats-server}
  jetstream:
    enabled: true
    # The work queue is a memory stream, and the chart allows none by default.
    memoryStore: {enabled: true, maxSize: 512Mi}
    fileStore:
      pvc: {size: 20Gi}
    merge:
      # Otherwise what was acknowledged in the last two minutes may be lost with the power.
      sync_interval: always
  merge:
    authorization:
      token: << $TOKEN >>
container:
  env:
    TOKEN:
      valueFrom:
        secretKeyRef: {name: nats-server, key: token}
  resources:
    requests: {cpu: 250m, memory: 1Gi}
    limits: {memory: 2Gi}
natsBox: {enabled: false}
extraResources:
  # The monitoring port takes no credentials, so only KEDA may reach it.
  - apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata: {name: nats}
    spec:
      podSelector: {}
      policyTypes: [Ingress]
      ingress:
        - from: [{podSelector: {}}]
          ports: [{port: 6222}]
        - from: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: assay}}}]
          ports: [{port: 4222}]
        - from: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: keda}}}]
          ports: [{port: 8222}]
