apiVersion: apps/v1
kind: Deployment
metadata: {name: orders}
spec:
  selector: {matchLabels: {app: orders}}
  template:
    metadata: {labels: {app: orders}}
    spec:
      initContainers:
        - {name: migrate, image: orders, args: [migrate], envFrom: [{secretRef: {name: db}}]}
      containers:
        - name: orders
          image: orders
          envFrom: [{secretRef: {name: db}}]
          readinessProbe: {httpGet: {path: /healthz, port: 8080}, periodSeconds: 1}
