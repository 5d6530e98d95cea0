code: pod-refused
events:
- count: 3
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:36Z"
  involvedObject:
    apiVersion: batch/v1
    kind: Job
    name: check-tetlzgr6
    namespace: verify-test-vqkhs
    resourceVersion: "12554"
    uid: 439f9b22-1b4b-4609-8f9d-fa11edf399c1
  lastTimestamp: "2026-12-25T07:13:39Z"
  message: 'Error creating: pods "check-tetlzgr6-" is forbidden: no PriorityClass
    with name absent was found'
  metadata:
    name: check-tetlzgr6.18f46dbe81cee5b5
    namespace: verify-test-vqkhs
    resourceVersion: "12664"
    uid: 75ab7084-3b90-4472-aec3-d177f9435c55
  reason: FailedCreate
  reportingComponent: job-controller
  reportingInstance: ""
  source:
    component: job-controller
  type: Warning
job:
  metadata:
    name: check-tetlzgr6
    namespace: verify-test-vqkhs
    resourceVersion: "12557"
    uid: 439f9b22-1b4b-4609-8f9d-fa11edf399c1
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
    startTime: "2026-12-25T07:13:36Z"
    terminating: 0
    uncountedTerminatedPods: {}
