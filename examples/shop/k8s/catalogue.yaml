apiVersion: v1
kind: ConfigMap
metadata: {name: catalogue}
data:
  prices.json: '{"tea": 350, "cake": 425}'
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: catalogue}
spec:
  selector: {matchLabels: {app: catalogue}}
  template:
    metadata: {labels: {app: catalogue}}
    spec:
      volumes: [{name: data, configMap: {name: catalogue}}]
      containers:
        - name: httpd
          image: busybox:1.35
          command: [httpd, -f, -p, "8080", -h, /data]
          volumeMounts: [{name: data, mountPath: /data}]
          readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 1}
---
apiVersion: v1
kind: Service
metadata: {name: catalogue}
spec:
  selector: {app: catalogue}
  ports: [{port: 80, targetPort: 8080}]
