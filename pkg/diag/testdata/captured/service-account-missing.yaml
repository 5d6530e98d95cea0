code: service-account-missing
events:
- count: 3
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:15Z"
  involvedObject:
    apiVersion: batch/v1
    kind: Job
    name: check-busmwoud
    namespace: verify-test-8cpfc
    resourceVersion: "11929"
    uid: e3eba45b-0eab-4edf-b7e8-1c37fad9bf1e
  lastTimestamp: "2026-12-25T07:13:18Z"
  message: 'Error creating: pods "check-busmwoud-" is forbidden: error looking up
    service account verify-test-8cpfc/tester: serviceaccount "tester" not found'
  metadata:
    name: check-busmwoud.18f46db9ae2af78f
    namespace: verify-test-8cpfc
    resourceVersion: "11974"
    uid: b91f2e29-7532-4e32-9beb-d9dae5562699
  reason: FailedCreate
  reportingComponent: job-controller
  reportingInstance: ""
  source:
    component: job-controller
  type: Warning
job:
  metadata:
    name: check-busmwoud
    namespace: verify-test-8cpfc
    resourceVersion: "11930"
    uid: e3eba45b-0eab-4edf-b7e8-1c37fad9bf1e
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
    startTime: "2026-12-25T07:13:15Z"
    terminating: 0
    uncountedTerminatedPods: {}
