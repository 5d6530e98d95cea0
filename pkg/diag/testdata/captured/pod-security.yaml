code: pod-security
events:
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:35Z"
  involvedObject:
    apiVersion: batch/v1
    kind: Job
    name: check-f2upfhse
    namespace: verify-test-rpcr9
    resourceVersion: "12509"
    uid: b6b0f5ba-be4d-4c94-ac5f-0fce25aac312
  lastTimestamp: "2026-12-25T07:13:35Z"
  message: 'Error creating: pods "check-f2upfhse-tlf9b" is forbidden: violates PodSecurity
    "restricted:latest": allowPrivilegeEscalation != false (container "check" must
    set securityContext.allowPrivilegeEscalation=false), unrestricted capabilities
    (container "check" must set securityContext.capabilities.drop=["ALL"]), runAsNonRoot
    != true (pod or container "check" must set securityContext.runAsNonRoot=true),
    seccompProfile (pod or container "check" must set securityContext.seccompProfile.type
    to "RuntimeDefault" or "Localhost")'
  metadata:
    name: check-f2upfhse.18f46dbe5e9da0ac
    namespace: verify-test-rpcr9
    resourceVersion: "12511"
    uid: 6e3b81c2-0ec0-405c-8e26-40aa42f969bb
  reason: FailedCreate
  reportingComponent: job-controller
  reportingInstance: ""
  source:
    component: job-controller
  type: Warning
job:
  metadata:
    name: check-f2upfhse
    namespace: verify-test-rpcr9
    resourceVersion: "12512"
    uid: b6b0f5ba-be4d-4c94-ac5f-0fce25aac312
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
    startTime: "2026-12-25T07:13:35Z"
    terminating: 0
    uncountedTerminatedPods: {}
