code: unschedulable-taint
events:
- action: Scheduling
  eventTime: "2026-12-25T07:11:12.410993Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: check-ml5c4zn3-bv7bp
    namespace: verify-test-2x95v
    resourceVersion: "8535"
    uid: fc664c3c-3682-4dfa-8090-be5640a03132
  lastTimestamp: null
  message: '0/1 nodes are available: 1 node(s) were unschedulable. no new claims to
    deallocate, preemption: 0/1 nodes are available: 1 Preemption is not helpful for
    scheduling.'
  metadata:
    name: check-ml5c4zn3-bv7bp.18f46d9d0651f4cf
    namespace: verify-test-2x95v
    resourceVersion: "8538"
    uid: a689bd09-263b-4a15-9214-deadae7528e9
  reason: FailedScheduling
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-vm
  source: {}
  type: Warning
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:11:12Z"
  involvedObject:
    apiVersion: batch/v1
    kind: Job
    name: check-ml5c4zn3
    namespace: verify-test-2x95v
    resourceVersion: "8534"
    uid: 9b3a27db-8157-4ccc-832d-59c091c777c5
  lastTimestamp: "2026-12-25T07:11:12Z"
  message: 'Created pod: check-ml5c4zn3-bv7bp'
  metadata:
    name: check-ml5c4zn3.18f46d9d06375347
    namespace: verify-test-2x95v
    resourceVersion: "8537"
    uid: 845869a8-d26f-45f2-b208-b152fb03284e
  reason: SuccessfulCreate
  reportingComponent: job-controller
  reportingInstance: ""
  source:
    component: job-controller
  type: Normal
job:
  metadata:
    name: check-ml5c4zn3
    namespace: verify-test-2x95v
    resourceVersion: "8536"
    uid: 9b3a27db-8157-4ccc-832d-59c091c777c5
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
    startTime: "2026-12-25T07:11:12Z"
    terminating: 0
    uncountedTerminatedPods: {}
pod:
  metadata:
    name: check-ml5c4zn3-bv7bp
    namespace: verify-test-2x95v
    resourceVersion: "8539"
    uid: fc664c3c-3682-4dfa-8090-be5640a03132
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
        name: kube-api-access-95cdr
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
    - name: kube-api-access-95cdr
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
      lastTransitionTime: "2026-12-25T07:11:12Z"
      message: '0/1 nodes are available: 1 node(s) were unschedulable. no new claims
        to deallocate, preemption: 0/1 nodes are available: 1 Preemption is not helpful
        for scheduling.'
      observedGeneration: 1
      reason: Unschedulable
      status: "False"
      type: PodScheduled
    phase: Pending
    qosClass: BestEffort
