apiVersion: apps/v1
kind: Deployment
metadata:
  name: assay-parser
  namespace: assay
spec:
  template:
    spec:
      containers:
        - name: assay
          env:
            - name: ASSAY_NODE_USER
              valueFrom:
                secretKeyRef: {name: assay-node, key: user}
            - {name: ASSAY_NODE_PASSWORD_FILE, value: /etc/assay/node/password}
            - {name: ASSAY_NODE_CA, value: /etc/assay/node/ca.crt}
          volumeMounts:
            - {mountPath: /blocks, $patch: delete}
            - {name: node, mountPath: /etc/assay/node, readOnly: true}
      volumes:
        - {name: blocks, $patch: delete}
        - {name: node, secret: {secretName: assay-node}}
