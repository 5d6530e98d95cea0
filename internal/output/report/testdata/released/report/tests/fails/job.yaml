---
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    verify/keep: failed
    verify/owner: v1 0123456789abcdef 17570 172173
    verify/test: fails
  creationTimestamp: "2026-12-25T19:39:22Z"
  generation: 1
  labels:
    app.kubernetes.io/managed-by: verify
    skaffold.dev/run-id: sample
    verify/run-id: sample
  name: fails-mh3wtmy7
  namespace: released-sample
  resourceVersion: "6956"
  uid: 809bdba6-2938-4c95-a91b-f6dd17569891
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
      batch.kubernetes.io/controller-uid: 809bdba6-2938-4c95-a91b-f6dd17569891
  suspend: false
  template:
    metadata:
      annotations:
        verify/owner: v1 0123456789abcdef 17570 172173
      labels:
        app.kubernetes.io/managed-by: verify
        batch.kubernetes.io/controller-uid: 809bdba6-2938-4c95-a91b-f6dd17569891
        batch.kubernetes.io/job-name: fails-mh3wtmy7
        controller-uid: 809bdba6-2938-4c95-a91b-f6dd17569891
        job-name: fails-mh3wtmy7
        skaffold.dev/run-id: sample
        verify/run-id: sample
    spec:
      containers:
      - command:
        - sh
        - -c
        - echo 41 is not 42; sleep 3; exit 1
        image: busybox:1.35
        imagePullPolicy: IfNotPresent
        name: fails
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
  ready: 1
  startTime: "2026-12-25T19:39:22Z"
  terminating: 0
  uncountedTerminatedPods: {}
