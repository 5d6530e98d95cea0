code: quota-too-small
events:
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:24Z"
  involvedObject:
    apiVersion: batch/v1
    kind: Job
    name: check-kqkb6qfv
    namespace: verify-test-bbfg9
    resourceVersion: "12126"
    uid: 09290607-b272-4221-9703-f48aeb925617
  lastTimestamp: "2026-12-25T07:13:24Z"
  message: 'Error creating: pods "check-kqkb6qfv-cfls4" is forbidden: exceeded quota:
    limits, requested: pods=1, used: pods=0, limited: pods=0'
  metadata:
    name: check-kqkb6qfv.18f46dbbbfbf83ce
    namespace: verify-test-bbfg9
    resourceVersion: "12127"
    uid: c4c9db56-7cd9-495c-90d1-4cc6a802c54f
  reason: FailedCreate
  reportingComponent: job-controller
  reportingInstance: ""
  source:
    component: job-controller
  type: Warning
job:
  metadata:
    name: check-kqkb6qfv
    namespace: verify-test-bbfg9
    resourceVersion: "12128"
    uid: 09290607-b272-4221-9703-f48aeb925617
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
    startTime: "2026-12-25T07:13:24Z"
    terminating: 0
    uncountedTerminatedPods: {}
