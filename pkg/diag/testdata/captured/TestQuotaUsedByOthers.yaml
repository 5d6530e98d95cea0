code: quota-exceeded
events:
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:11:51Z"
  involvedObject:
    apiVersion: batch/v1
    kind: Job
    name: check-luczd6sv
    namespace: verify-test-dfx2d
    resourceVersion: "9392"
    uid: f7f13e94-6cdd-4f32-9ea8-944a195f21ee
  lastTimestamp: "2026-12-25T07:11:51Z"
  message: 'Error creating: pods "check-luczd6sv-pn665" is forbidden: exceeded quota:
    limits, requested: pods=1, used: pods=1, limited: pods=1'
  metadata:
    name: check-luczd6sv.18f46da61260e2be
    namespace: verify-test-dfx2d
    resourceVersion: "9394"
    uid: 712e7a95-489d-4cd0-bc5b-d4f9321f2ac7
  reason: FailedCreate
  reportingComponent: job-controller
  reportingInstance: ""
  source:
    component: job-controller
  type: Warning
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:11:52Z"
  involvedObject:
    apiVersion: batch/v1
    kind: Job
    name: check-luczd6sv
    namespace: verify-test-dfx2d
    resourceVersion: "9393"
    uid: f7f13e94-6cdd-4f32-9ea8-944a195f21ee
  lastTimestamp: "2026-12-25T07:11:52Z"
  message: 'Error creating: pods "check-luczd6sv-529m8" is forbidden: exceeded quota:
    limits, requested: pods=1, used: pods=1, limited: pods=1'
  metadata:
    name: check-luczd6sv.18f46da64e69ae80
    namespace: verify-test-dfx2d
    resourceVersion: "9437"
    uid: 30e8556a-1912-4749-b5d3-761f487ea965
  reason: FailedCreate
  reportingComponent: job-controller
  reportingInstance: ""
  source:
    component: job-controller
  type: Warning
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:11:54Z"
  involvedObject:
    apiVersion: batch/v1
    kind: Job
    name: check-luczd6sv
    namespace: verify-test-dfx2d
    resourceVersion: "9393"
    uid: f7f13e94-6cdd-4f32-9ea8-944a195f21ee
  lastTimestamp: "2026-12-25T07:11:54Z"
  message: 'Error creating: pods "check-luczd6sv-5l9dp" is forbidden: exceeded quota:
    limits, requested: pods=1, used: pods=1, limited: pods=1'
  metadata:
    name: check-luczd6sv.18f46da6c5ec170b
    namespace: verify-test-dfx2d
    resourceVersion: "9526"
    uid: c94adc9d-73ff-402d-ab35-a9d32cbfb57f
  reason: FailedCreate
  reportingComponent: job-controller
  reportingInstance: ""
  source:
    component: job-controller
  type: Warning
job:
  metadata:
    name: check-luczd6sv
    namespace: verify-test-dfx2d
    resourceVersion: "9393"
    uid: f7f13e94-6cdd-4f32-9ea8-944a195f21ee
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
    startTime: "2026-12-25T07:11:51Z"
    terminating: 0
    uncountedTerminatedPods: {}
