code: webhook-denied
events:
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:11:56Z"
  involvedObject:
    apiVersion: batch/v1
    kind: Job
    name: check-7scbexa2
    namespace: verify-test-fv8c4
    resourceVersion: "9675"
    uid: c28b70f0-48bb-46c4-b2d1-fb91b12a87a4
  lastTimestamp: "2026-12-25T07:11:56Z"
  message: 'Error creating: admission webhook "policy.example.com" denied the request:
    images must be signed'
  metadata:
    name: check-7scbexa2.18f46da740f8d848
    namespace: verify-test-fv8c4
    resourceVersion: "9676"
    uid: 4df87bab-7529-444b-a39f-6250c7bae17c
  reason: FailedCreate
  reportingComponent: job-controller
  reportingInstance: ""
  source:
    component: job-controller
  type: Warning
job:
  metadata:
    name: check-7scbexa2
    namespace: verify-test-fv8c4
    resourceVersion: "9677"
    uid: c28b70f0-48bb-46c4-b2d1-fb91b12a87a4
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
    startTime: "2026-12-25T07:11:56Z"
    terminating: 0
    uncountedTerminatedPods: {}
