apiVersion: apps/v1
kind: Deployment
metadata: {name: bookmarks}
spec:
  selector: {matchLabels: {app: bookmarks}}
  template:
    metadata: {labels: {app: bookmarks}}
    spec:
      containers:
        - name: bookmarks
          image: bookmarks
          env: [{name: REDIS_URL, value: "redis://redis"}]
          ports: [{name: http, containerPort: 8080}]
          readinessProbe: {httpGet: {path: /healthz, port: http}, periodSeconds: 1}
---
apiVersion: v1
kind: Service
metadata: {name: bookmarks}
spec:
  selector: {app: bookmarks}
  ports: [{port: 80, targetPort: http}]
