apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: assay-to-node
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/component: parser}
  policyTypes: [Egress]
  egress:
    - to:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: bitcoin}
      ports: [{port: 8334}]
