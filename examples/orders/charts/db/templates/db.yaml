apiVersion: v1
kind: Secret
metadata: {name: db}
stringData:
  POSTGRES_PASSWORD: only-for-tests
  DATABASE_URL: postgres://postgres:only-for-tests@db/postgres?sslmode=disable&connect_timeout=5
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: db}
spec:
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec:
      containers:
        - name: postgres
          image: postgres:17
          envFrom: [{secretRef: {name: db}}]
          readinessProbe: {exec: {command: [pg_isready, -h, 127.0.0.1]}, periodSeconds: 1, timeoutSeconds: 5}
---
apiVersion: v1
kind: Service
metadata: {name: db}
spec:
  selector: {app: db}
  ports: [{port: 5432}]
