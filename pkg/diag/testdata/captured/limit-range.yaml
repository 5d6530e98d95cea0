code: limit-range
events:
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:33Z"
  involvedObject:
    apiVersion: batch/v1
    kind: Job
    name: check-x2isefqg
    namespace: verify-test-ckp4r
    resourceVersion: "12433"
    uid: c66b6bbb-cd13-4ec9-a9b4-41cd0cacb81f
  lastTimestamp: "2026-12-25T07:13:33Z"
  message: 'Error creating: pods "check-x2isefqg-phf8p" is forbidden: maximum memory
    usage per Container is 64Mi, but limit is 1Gi'
  metadata:
    name: check-x2isefqg.18f46dbdf03a1354
    namespace: verify-test-ckp4r
    resourceVersion: "12435"
    uid: 0c95a214-b510-4a0e-a81e-c2dabac7c80f
  reason: FailedCreate
  reportingComponent: job-controller
  reportingInstance: ""
  source:
    component: job-controller
  type: Warning
job:
  metadata:
    name: check-x2isefqg
    namespace: verify-test-ckp4r
    resourceVersion: "12434"
    uid: c66b6bbb-cd13-4ec9-a9b4-41cd0cacb81f
  spec:
    backoffLimit: 0
    completionMode: NonIndexed
    completions: 1
    manualSelector: false
    parallelism: 1
    podReplacementPolicy: TerminatingOrFailed
    suspend: false
    template:
      metadata: {}
      spec:
        containers: null
    ttlSecondsAfterFinished: 86400
  status:
    ready: 0
    startTime: "2026-12-25T07:13:33Z"
    terminating: 0
    uncountedTerminatedPods: {}
