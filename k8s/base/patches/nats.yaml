apiVersion: apps/v1
kind: Deployment
metadata: {name: any}
spec:
  template:
    spec:
      containers:
        - name: assay
          env:
            - name: ASSAY_NATS_TOKEN
              valueFrom:
                secretKeyRef: {name: assay-nats, key: token}
          volumeMounts:
            - {name: nats, mountPath: /etc/assay/nats, readOnly: true}
      volumes:
        - name: nats
          secret:
            secretName: assay-nats
            items: [{key: ca.crt, path: ca.crt}]
