code: unschedulable-selector
events:
- action: Scheduling
  eventTime: "2026-12-25T07:13:26.529207Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: check-rw3md73d-fg667
    namespace: verify-test-jncxh
    resourceVersion: "12211"
    uid: 72c35380-6505-4eb6-9ca7-9d6e2f22db8f
  lastTimestamp: null
  message: '0/1 nodes are available: 1 node(s) didn''t match Pod''s node affinity/selector.
    no new claims to deallocate, preemption: 0/1 nodes are available: 1 Preemption
    is not helpful for scheduling.'
  metadata:
    name: check-rw3md73d-fg667.18f46dbc40637f7f
    namespace: verify-test-jncxh
    resourceVersion: "12215"
    uid: 273bef08-edfc-401b-a4c8-fb31fb62760f
  reason: FailedScheduling
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-vm
  source: {}
  type: Warning
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:26Z"
  involvedObject:
    apiVersion: batch/v1
    kind: Job
    name: check-rw3md73d
    namespace: verify-test-jncxh
    resourceVersion: "12210"
    uid: 718a7d61-5675-4bb8-bf64-69720b935f83
  lastTimestamp: "2026-12-25T07:13:26Z"
  message: 'Created pod: check-rw3md73d-fg667'
  metadata:
    name: check-rw3md73d.18f46dbc40552886
    namespace: verify-test-jncxh
    resourceVersion: "12213"
    uid: 5045b535-63a8-4b83-871a-77949cc2bcdc
  reason: SuccessfulCreate
  reportingComponent: job-controller
  reportingInstance: ""
  source:
    component: job-controller
  type: Normal
job:
  metadata:
    name: check-rw3md73d
    namespace: verify-test-jncxh
    resourceVersion: "12212"
    uid: 718a7d61-5675-4bb8-bf64-69720b935f83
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
    startTime: "2026-12-25T07:13:26Z"
    terminating: 0
    uncountedTerminatedPods: {}
pod:
  metadata:
    name: check-rw3md73d-fg667
    namespace: verify-test-jncxh
    resourceVersion: "12214"
    uid: 72c35380-6505-4eb6-9ca7-9d6e2f22db8f
  spec:
    containers:
    - command:
      - sh
      - -c
      - "true"
      image: busybox:1.35
      imagePullPolicy: IfNotPresent
      name: check
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-pv2m5
        readOnly: true
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    nodeSelector:
      disk: none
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
    - name: kube-api-access-pv2m5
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
      lastTransitionTime: "2026-12-25T07:13:26Z"
      message: '0/1 nodes are available: 1 node(s) didn''t match Pod''s node affinity/selector.
        no new claims to deallocate, preemption: 0/1 nodes are available: 1 Preemption
        is not helpful for scheduling.'
      observedGeneration: 1
      reason: Unschedulable
      status: "False"
      type: PodScheduled
    phase: Pending
    qosClass: BestEffort
