---
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    verify/keep: failed
    verify/owner: v1 0123456789abcdef 17570 172173
    verify/test: no-image
  creationTimestamp: "2026-12-25T19:39:22Z"
  generation: 1
  labels:
    app.kubernetes.io/managed-by: verify
    skaffold.dev/run-id: sample
    verify/run-id: sample
  name: no-image-36j4qbfk
  namespace: released-sample
  resourceVersion: "6756"
  uid: 7289b0c8-03f4-445e-b016-227b95a9f993
spec:
  activeDeadlineSeconds: 86550
  backoffLimit: 0
  completionMode: NonIndexed
  completions: 1
  manualSelector: false
  parallelism: 1
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: 7289b0c8-03f4-445e-b016-227b95a9f993
  suspend: false
  template:
    metadata:
      annotations:
        verify/owner: v1 0123456789abcdef 17570 172173
      labels:
        app.kubernetes.io/managed-by: verify
        batch.kubernetes.io/controller-uid: 7289b0c8-03f4-445e-b016-227b95a9f993
        batch.kubernetes.io/job-name: no-image-36j4qbfk
        controller-uid: 7289b0c8-03f4-445e-b016-227b95a9f993
        job-name: no-image-36j4qbfk
        skaffold.dev/run-id: sample
        verify/run-id: sample
    spec:
      containers:
      - image: localhost:5000/library/busybox:nope
        imagePullPolicy: IfNotPresent
        name: no-image
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Never
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
  ttlSecondsAfterFinished: 86400
status:
  active: 1
  ready: 0
  startTime: "2026-12-25T19:39:22Z"
  terminating: 0
  uncountedTerminatedPods: {}
