code: unschedulable-resources
events:
- action: Scheduling
  eventTime: "2026-12-25T07:13:23.533705Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: check-mzq6qsfn-d5v79
    namespace: verify-test-r525g
    resourceVersion: "12098"
    uid: 89f80b12-c03e-4d14-8330-040c3de62858
  lastTimestamp: null
  message: '0/1 nodes are available: 1 Insufficient cpu. no new claims to deallocate,
    preemption: 0/1 nodes are available: 1 Preemption is not helpful for scheduling.'
  metadata:
    name: check-mzq6qsfn-d5v79.18f46dbb8dd7cc0e
    namespace: verify-test-r525g
    resourceVersion: "12101"
    uid: ceb40d79-060b-43f0-aaa1-ad7c0ecef191
  reason: FailedScheduling
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-vm
  source: {}
  type: Warning
- action: Scheduling
  eventTime: "2026-12-25T07:13:24.598636Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: check-mzq6qsfn-d5v79
    namespace: verify-test-r525g
    resourceVersion: "12099"
    uid: 89f80b12-c03e-4d14-8330-040c3de62858
  lastTimestamp: null
  message: '0/1 nodes are available: 1 Insufficient cpu. no new claims to deallocate,
    preemption: 0/1 nodes are available: 1 Preemption is not helpful for scheduling.'
  metadata:
    name: check-mzq6qsfn-d5v79.18f46dbbcd51539f
    namespace: verify-test-r525g
    resourceVersion: "12141"
    uid: 00df34e3-5d4e-4edc-8757-0c093fe844a1
  reason: FailedScheduling
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-vm
  source: {}
  type: Warning
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:23Z"
  involvedObject:
    apiVersion: batch/v1
    kind: Job
    name: check-mzq6qsfn
    namespace: verify-test-r525g
    resourceVersion: "12097"
    uid: 487624d1-d032-44ae-bada-c352692de0b3
  lastTimestamp: "2026-12-25T07:13:23Z"
  message: 'Created pod: check-mzq6qsfn-d5v79'
  metadata:
    name: check-mzq6qsfn.18f46dbb8ddc613a
    namespace: verify-test-r525g
    resourceVersion: "12100"
    uid: 17080186-4e0e-4c5f-9322-992004d7f414
  reason: SuccessfulCreate
  reportingComponent: job-controller
  reportingInstance: ""
  source:
    component: job-controller
  type: Normal
job:
  metadata:
    name: check-mzq6qsfn
    namespace: verify-test-r525g
    resourceVersion: "12102"
    uid: 487624d1-d032-44ae-bada-c352692de0b3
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
    active: 1
    ready: 0
    startTime: "2026-12-25T07:13:23Z"
    terminating: 0
    uncountedTerminatedPods: {}
pod:
  metadata:
    name: check-mzq6qsfn-d5v79
    namespace: verify-test-r525g
    resourceVersion: "12099"
    uid: 89f80b12-c03e-4d14-8330-040c3de62858
  spec:
    containers:
    - command:
      - sh
      - -c
      - "true"
      image: busybox:1.35
      imagePullPolicy: IfNotPresent
      name: check
      resources:
        requests:
          cpu: 9k
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-c4bvh
        readOnly: true
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Never
    schedulerName: default-scheduler
    securityContext: {}
    serviceAccount: default
    serviceAccountName: default
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
    volumes:
    - name: kube-api-access-c4bvh
      projected:
        defaultMode: 420
        sources:
        - serviceAccountToken:
            expirationSeconds: 3607
            path: token
        - configMap:
            items:
            - key: ca.crt
              path: ca.crt
            name: kube-root-ca.crt
        - downwardAPI:
            items:
            - fieldRef:
                apiVersion: v1
                fieldPath: metadata.namespace
              path: namespace
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:23Z"
      message: '0/1 nodes are available: 1 Insufficient cpu. no new claims to deallocate,
        preemption: 0/1 nodes are available: 1 Preemption is not helpful for scheduling.'
      observedGeneration: 1
      reason: Unschedulable
      status: "False"
      type: PodScheduled
    phase: Pending
    qosClass: Burstable
