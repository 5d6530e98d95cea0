code: image-never-pull
events:
- action: Binding
  eventTime: "2026-12-25T07:14:10.736590Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: check-espot26y-slrkv
    namespace: verify-test-6h6vm
    resourceVersion: "14206"
    uid: 4ce03363-405a-49e6-92de-a3df8754fb7f
  lastTimestamp: null
  message: Successfully assigned verify-test-6h6vm/check-espot26y-slrkv to verify-test
  metadata:
    name: check-espot26y-slrkv.18f46dc68b5aa9ed
    namespace: verify-test-6h6vm
    resourceVersion: "14210"
    uid: e6c0a3c0-142c-4d36-9096-d3445ac1b505
  reason: Scheduled
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-vm
  source: {}
  type: Normal
- count: 2
  eventTime: null
  firstTimestamp: "2026-12-25T07:14:11Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-espot26y-slrkv
    namespace: verify-test-6h6vm
    resourceVersion: "14207"
    uid: 4ce03363-405a-49e6-92de-a3df8754fb7f
  lastTimestamp: "2026-12-25T07:14:11Z"
  message: Container image "absent:1" is not present with pull policy of Never
  metadata:
    name: check-espot26y-slrkv.18f46dc6a39dc728
    namespace: verify-test-6h6vm
    resourceVersion: "14247"
    uid: 26596b8b-53b2-439e-a0f4-92e11a8fc743
  reason: ErrImageNeverPull
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Warning
- count: 2
  eventTime: null
  firstTimestamp: "2026-12-25T07:14:11Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-espot26y-slrkv
    namespace: verify-test-6h6vm
    resourceVersion: "14207"
    uid: 4ce03363-405a-49e6-92de-a3df8754fb7f
  lastTimestamp: "2026-12-25T07:14:11Z"
  message: 'Error: ErrImageNeverPull'
  metadata:
    name: check-espot26y-slrkv.18f46dc6a39e08c9
    namespace: verify-test-6h6vm
    resourceVersion: "14248"
    uid: 0231ebd4-c399-4ddd-85f2-9db2a5e2f0b2
  reason: Failed
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Warning
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:14:10Z"
  involvedObject:
    apiVersion: batch/v1
    kind: Job
    name: check-espot26y
    namespace: verify-test-6h6vm
    resourceVersion: "14202"
    uid: a5262320-9134-48c3-b2a8-b58927ae0e99
  lastTimestamp: "2026-12-25T07:14:10Z"
  message: 'Created pod: check-espot26y-slrkv'
  metadata:
    name: check-espot26y.18f46dc68afb6842
    namespace: verify-test-6h6vm
    resourceVersion: "14208"
    uid: 198ce4f5-4c76-4750-a894-7ef8cb6c834a
  reason: SuccessfulCreate
  reportingComponent: job-controller
  reportingInstance: ""
  source:
    component: job-controller
  type: Normal
job:
  metadata:
    name: check-espot26y
    namespace: verify-test-6h6vm
    resourceVersion: "14209"
    uid: a5262320-9134-48c3-b2a8-b58927ae0e99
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
    startTime: "2026-12-25T07:14:10Z"
    terminating: 0
    uncountedTerminatedPods: {}
pod:
  metadata:
    name: check-espot26y-slrkv
    namespace: verify-test-6h6vm
    resourceVersion: "14251"
    uid: 4ce03363-405a-49e6-92de-a3df8754fb7f
  spec:
    containers:
    - image: absent:1
      imagePullPolicy: Never
      name: check
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-lfnxp
        readOnly: true
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    nodeName: verify-test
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
    - name: kube-api-access-lfnxp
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
      lastTransitionTime: "2026-12-25T07:14:11Z"
      observedGeneration: 1
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:14:10Z"
      observedGeneration: 1
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:14:10Z"
      message: 'containers with unready status: [check]'
      observedGeneration: 1
      reason: ContainersNotReady
      status: "False"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:14:10Z"
      message: 'containers with unready status: [check]'
      observedGeneration: 1
      reason: ContainersNotReady
      status: "False"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:14:10Z"
      observedGeneration: 1
      status: "True"
      type: PodScheduled
    containerStatuses:
    - image: absent:1
      imageID: ""
      lastState: {}
      name: check
      ready: false
      restartCount: 0
      started: false
      state:
        waiting:
          message: Container image "absent:1" is not present with pull policy of Never
          reason: ErrImageNeverPull
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-lfnxp
        readOnly: true
        recursiveReadOnly: Disabled
    hostIP: 10.200.0.1
    hostIPs:
    - ip: 10.200.0.1
    observedGeneration: 1
    phase: Pending
    podIP: 10.200.1.209
    podIPs:
    - ip: 10.200.1.209
    qosClass: BestEffort
    startTime: "2026-12-25T07:14:10Z"
