apiVersion: apps/v1
kind: Deployment
metadata: {name: any}
spec:
  template:
    spec:
      containers:
        - name: assay
          volumeMounts:
            - {name: temporal, mountPath: /etc/assay/temporal, readOnly: true}
      volumes:
        - {name: temporal, secret: {secretName: assay-temporal}}
