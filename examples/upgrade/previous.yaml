apiVersion: apps/v1
kind: Deployment
metadata: {name: orders}
spec:
  selector: {matchLabels: {app: orders}}
  template:
    metadata: {labels: {app: orders}}
    spec:
      initContainers:
        - {name: migrate, image: "{{.PREVIOUS}}", args: [migrate], envFrom: [{secretRef: {name: db}}]}
      containers:
        - name: orders
          image: "{{.PREVIOUS}}"
          envFrom: [{secretRef: {name: db}}]
          readinessProbe: {httpGet: {path: /healthz, port: 8080}, periodSeconds: 1}
---
apiVersion: v1
kind: Service
metadata: {name: orders}
spec:
  selector: {app: orders}
  ports: [{port: 80, targetPort: 8080}]
