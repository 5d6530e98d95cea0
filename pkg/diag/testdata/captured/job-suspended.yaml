code: job-suspended
events:
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:31Z"
  involvedObject:
    apiVersion: batch/v1
    kind: Job
    name: check-kxqp3ls6
    namespace: verify-test-rflrk
    resourceVersion: "12368"
    uid: 4eaa3bb3-b5cf-4f00-b433-b7d9cf6c43e2
  lastTimestamp: "2026-12-25T07:13:31Z"
  message: Job suspended
  metadata:
    name: check-kxqp3ls6.18f46dbd73aa268e
    namespace: verify-test-rflrk
    resourceVersion: "12372"
    uid: 3bc9d1f2-af0c-4bca-89f8-2fcb203edb95
  reason: Suspended
  reportingComponent: job-controller
  reportingInstance: ""
  source:
    component: job-controller
  type: Normal
job:
  metadata:
    name: check-kxqp3ls6
    namespace: verify-test-rflrk
    resourceVersion: "12369"
    uid: 4eaa3bb3-b5cf-4f00-b433-b7d9cf6c43e2
  spec:
    backoffLimit: 0
    completionMode: NonIndexed
    completions: 1
    manualSelector: false
    parallelism: 1
    podReplacementPolicy: TerminatingOrFailed
    suspend: true
    template:
      metadata: {}
      spec:
        containers: null
    ttlSecondsAfterFinished: 86400
  status:
    conditions:
    - lastProbeTime: "2026-12-25T07:13:31Z"
      lastTransitionTime: "2026-12-25T07:13:31Z"
      message: Job suspended
      reason: JobSuspended
      status: "True"
      type: Suspended
    ready: 0
    terminating: 0
    uncountedTerminatedPods: {}
