apiVersion: v1
kind: Pod
metadata:
  name: {{ .Release.Name }}-connection
  annotations: {helm.sh/hook: test}
spec:
  restartPolicy: Never
  containers:
    - name: connection
      image: busybox:1.35
      command: [wget, -qO-, "http://orders/healthz"]
---
apiVersion: v1
kind: Pod
metadata:
  name: {{ .Release.Name }}-schema
  annotations: {helm.sh/hook: test}
spec:
  restartPolicy: Never
  containers:
    - name: schema
      image: postgres:17
      command: [psql, "$(DATABASE_URL)", -c, "SELECT count(quantity) FROM orders"]
      envFrom: [{secretRef: {name: db}}]
