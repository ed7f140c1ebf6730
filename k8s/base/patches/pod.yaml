# What the pods of every role have in common.
apiVersion: apps/v1
kind: Deployment
metadata: {name: any}
spec:
  template:
    spec:
      automountServiceAccountToken: false
      # Links to services would be variables named ASSAY_*, and those set flags.
      enableServiceLinks: false
      # A worker hands its tasks back within 15 seconds.
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: assay
          image: assay
          ports: [{name: https, containerPort: 7400}]
          envFrom: [{configMapRef: {name: assay}}]
          env:
            - name: ASSAY_CLUSTER_TOKEN
              valueFrom:
                secretKeyRef: {name: assay-cluster, key: token}
            - name: GOMEMLIMIT
              valueFrom:
                resourceFieldRef: {resource: limits.memory}
          # Every route needs a token, which an HTTP probe could only carry in the clear.
          startupProbe:
            exec: {command: [assay, probe, live]}
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 120
          livenessProbe:
            exec: {command: [assay, probe, live]}
            periodSeconds: 30
            timeoutSeconds: 10
            failureThreshold: 4
          readinessProbe:
            exec: {command: [assay, probe, ready]}
            periodSeconds: 10
            timeoutSeconds: 10
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tls, mountPath: /etc/assay/tls, readOnly: true}
            - {name: tokens, mountPath: /etc/assay/tokens, readOnly: true}
      volumes:
        - {name: tls, secret: {secretName: assay-tls}}
        - {name: tokens, secret: {secretName: assay-tokens}}
