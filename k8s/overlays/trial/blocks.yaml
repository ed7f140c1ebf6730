# ReadWriteOnce is what every cluster offers. It keeps the parsers on one node.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: assay-blocks
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 5Gi}
