apiVersion: apps/v1
kind: Deployment
metadata:
  name: assay-detector
  namespace: assay
spec:
  template:
    spec:
      containers:
        - name: assay
          env:
            - {name: ASSAY_RECEIVERS, value: /etc/assay/receivers/receivers}
          volumeMounts:
            - {name: receivers, mountPath: /etc/assay/receivers, readOnly: true}
      volumes:
        - {name: receivers, secret: {secretName: assay-receivers}}
