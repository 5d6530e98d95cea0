apiVersion: batch/v1
kind: Job
metadata:
  name: orders-migrate
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  # The first try may come before the nodes route to a new database.
  backoffLimit: 2
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: migrate
          image: {{ .Values.image | quote }}
          args: [migrate]
          envFrom: [{secretRef: {name: db}}]
