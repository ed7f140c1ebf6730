# Fills the claim with a simulated chain.
apiVersion: batch/v1
kind: Job
metadata:
  name: assay-simulate
spec:
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: assay
          image: assay
          # A folder of its own, since a new volume may hold lost+found.
          args: [simulate, --out=/blocks/simulated, --transactions=100000]
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts: [{name: blocks, mountPath: /blocks}]
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {memory: 1Gi}
      volumes:
        - {name: blocks, persistentVolumeClaim: {claimName: assay-blocks}}
