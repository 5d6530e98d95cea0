code: quota-needs-resources
events:
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:24Z"
  involvedObject:
    apiVersion: batch/v1
    kind: Job
    name: check-eygwzzlu
    namespace: verify-test-w6m59
    resourceVersion: "12115"
    uid: 371f57bf-9bb3-4171-92d4-953c1085b933
  lastTimestamp: "2026-12-25T07:13:24Z"
  message: 'Error creating: pods "check-eygwzzlu-kc62r" is forbidden: failed quota:
    limits: must specify limits.memory for: check'
  metadata:
    name: check-eygwzzlu.18f46dbbb2fd7f45
    namespace: verify-test-w6m59
    resourceVersion: "12116"
    uid: 465ec539-a383-465a-bdfe-7a78b7df4f18
  reason: FailedCreate
  reportingComponent: job-controller
  reportingInstance: ""
  source:
    component: job-controller
  type: Warning
job:
  metadata:
    name: check-eygwzzlu
    namespace: verify-test-w6m59
    resourceVersion: "12117"
    uid: 371f57bf-9bb3-4171-92d4-953c1085b933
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
