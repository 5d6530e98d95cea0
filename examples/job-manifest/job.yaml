apiVersion: batch/v1
kind: Job
metadata:
  name: fixtures
spec:
  template:
    spec:
      volumes:
        - name: data
          emptyDir: {}
      initContainers:
        - name: prepare
          image: busybox:1.35
          command: [sh, -c, echo ready | tee /data/state]
          volumeMounts:
            - {name: data, mountPath: /data}
      containers:
        - name: check
          image: busybox:1.35
          command: [sh, -c, 'grep -x "$EXPECTED" /data/state']
          volumeMounts:
            - {name: data, mountPath: /data}
