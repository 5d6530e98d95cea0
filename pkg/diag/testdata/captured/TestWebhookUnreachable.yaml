code: webhook-unreachable
events:
- count: 3
  eventTime: null
  firstTimestamp: "2026-12-25T07:11:29Z"
  involvedObject:
    apiVersion: batch/v1
    kind: Job
    name: check-d3ecbmpg
    namespace: verify-test-9hmzd
    resourceVersion: "8601"
    uid: 552c8553-8189-416f-b400-9ed26a1b2b54
  lastTimestamp: "2026-12-25T07:11:32Z"
  message: 'Error creating: Internal error occurred: failed calling webhook "policy.example.com":
    failed to call webhook: Post "https://127.0.0.1:33517/?timeout=10s": dial tcp
    127.0.0.1:33517: connect: connection refused'
  metadata:
    name: check-d3ecbmpg.18f46da0f8f0422c
    namespace: verify-test-9hmzd
    resourceVersion: "8716"
    uid: cde704ee-3c8a-4f1b-83ef-6af00f153df3
  reason: FailedCreate
  reportingComponent: job-controller
  reportingInstance: ""
  source:
    component: job-controller
  type: Warning
job:
  metadata:
    name: check-d3ecbmpg
    namespace: verify-test-9hmzd
    resourceVersion: "8609"
    uid: 552c8553-8189-416f-b400-9ed26a1b2b54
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
    startTime: "2026-12-25T07:11:29Z"
    terminating: 0
    uncountedTerminatedPods: {}
