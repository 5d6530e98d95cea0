code: image-not-found
events:
- action: Binding
  eventTime: "2026-12-25T07:14:12.051935Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: check-k6gcg6mn-tzfct
    namespace: verify-test-5x2sf
    resourceVersion: "14289"
    uid: 784091b4-b32d-4162-a218-cdaed646eddb
  lastTimestamp: null
  message: Successfully assigned verify-test-5x2sf/check-k6gcg6mn-tzfct to verify-test
  metadata:
    name: check-k6gcg6mn-tzfct.18f46dc6d9c13fdd
    namespace: verify-test-5x2sf
    resourceVersion: "14293"
    uid: 71f6bb88-d313-46f8-aebb-9a003199b00c
  reason: Scheduled
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-vm
  source: {}
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:14:12Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-k6gcg6mn-tzfct
    namespace: verify-test-5x2sf
    resourceVersion: "14290"
    uid: 784091b4-b32d-4162-a218-cdaed646eddb
  lastTimestamp: "2026-12-25T07:14:12Z"
  message: Pulling image "busybox:no-such-tag"
  metadata:
    name: check-k6gcg6mn-tzfct.18f46dc6f29d18f4
    namespace: verify-test-5x2sf
    resourceVersion: "14303"
    uid: 1e25d1f3-aaf1-43b6-ae21-a3458b240b3a
  reason: Pulling
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:14:12Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-k6gcg6mn-tzfct
    namespace: verify-test-5x2sf
    resourceVersion: "14290"
    uid: 784091b4-b32d-4162-a218-cdaed646eddb
  lastTimestamp: "2026-12-25T07:14:12Z"
  message: 'Failed to pull image "busybox:no-such-tag": rpc error: code = NotFound
    desc = failed to pull and unpack image "docker.io/library/busybox:no-such-tag":
    failed to resolve reference "docker.io/library/busybox:no-such-tag": docker.io/library/busybox:no-such-tag:
    not found'
  metadata:
    name: check-k6gcg6mn-tzfct.18f46dc6f359760a
    namespace: verify-test-5x2sf
    resourceVersion: "14304"
    uid: b67dd9e4-24d7-4233-bf2c-4f11c9ab4b8b
  reason: Failed
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Warning
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:14:12Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-k6gcg6mn-tzfct
    namespace: verify-test-5x2sf
    resourceVersion: "14290"
    uid: 784091b4-b32d-4162-a218-cdaed646eddb
  lastTimestamp: "2026-12-25T07:14:12Z"
  message: 'Error: ErrImagePull'
  metadata:
    name: check-k6gcg6mn-tzfct.18f46dc6f359dfbf
    namespace: verify-test-5x2sf
    resourceVersion: "14305"
    uid: 2f25df1a-2064-41e7-abe7-c1d8b3b03291
  reason: Failed
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Warning
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:14:12Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-k6gcg6mn-tzfct
    namespace: verify-test-5x2sf
    resourceVersion: "14290"
    uid: 784091b4-b32d-4162-a218-cdaed646eddb
  lastTimestamp: "2026-12-25T07:14:12Z"
  message: Back-off pulling image "busybox:no-such-tag"
  metadata:
    name: check-k6gcg6mn-tzfct.18f46dc6f6435d88
    namespace: verify-test-5x2sf
    resourceVersion: "14313"
    uid: 70fdac5f-395c-4e0d-ac92-8133f7947546
  reason: BackOff
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:14:12Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-k6gcg6mn-tzfct
    namespace: verify-test-5x2sf
    resourceVersion: "14290"
    uid: 784091b4-b32d-4162-a218-cdaed646eddb
  lastTimestamp: "2026-12-25T07:14:12Z"
  message: 'Error: ImagePullBackOff'
  metadata:
    name: check-k6gcg6mn-tzfct.18f46dc6f64b9316
    namespace: verify-test-5x2sf
    resourceVersion: "14314"
    uid: a2f4d0c3-0d93-4fb7-b2de-f808ca0105ed
  reason: Failed
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Warning
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:14:12Z"
  involvedObject:
    apiVersion: batch/v1
    kind: Job
    name: check-k6gcg6mn
    namespace: verify-test-5x2sf
    resourceVersion: "14288"
    uid: f4834e60-51ec-41dc-a378-8532bb3bc45a
  lastTimestamp: "2026-12-25T07:14:12Z"
  message: 'Created pod: check-k6gcg6mn-tzfct'
  metadata:
    name: check-k6gcg6mn.18f46dc6d9773b2d
    namespace: verify-test-5x2sf
    resourceVersion: "14292"
    uid: 308e986a-5e89-4eff-a825-fc2df1f88a03
  reason: SuccessfulCreate
  reportingComponent: job-controller
  reportingInstance: ""
  source:
    component: job-controller
  type: Normal
job:
  metadata:
    name: check-k6gcg6mn
    namespace: verify-test-5x2sf
    resourceVersion: "14291"
    uid: f4834e60-51ec-41dc-a378-8532bb3bc45a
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
    startTime: "2026-12-25T07:14:12Z"
    terminating: 0
    uncountedTerminatedPods: {}
pod:
  metadata:
    name: check-k6gcg6mn-tzfct
    namespace: verify-test-5x2sf
    resourceVersion: "14316"
    uid: 784091b4-b32d-4162-a218-cdaed646eddb
  spec:
    containers:
    - image: busybox:no-such-tag
      imagePullPolicy: IfNotPresent
      name: check
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-gs2n9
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
    - name: kube-api-access-gs2n9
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
      lastTransitionTime: "2026-12-25T07:14:12Z"
      observedGeneration: 1
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:14:12Z"
      observedGeneration: 1
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:14:12Z"
      message: 'containers with unready status: [check]'
      observedGeneration: 1
      reason: ContainersNotReady
      status: "False"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:14:12Z"
      message: 'containers with unready status: [check]'
      observedGeneration: 1
      reason: ContainersNotReady
      status: "False"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:14:12Z"
      observedGeneration: 1
      status: "True"
      type: PodScheduled
    containerStatuses:
    - image: busybox:no-such-tag
      imageID: ""
      lastState: {}
      name: check
      ready: false
      restartCount: 0
      started: false
      state:
        waiting:
          message: 'rpc error: code = NotFound desc = failed to pull and unpack image
            "docker.io/library/busybox:no-such-tag": failed to resolve reference "docker.io/library/busybox:no-such-tag":
            docker.io/library/busybox:no-such-tag: not found'
          reason: ErrImagePull
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-gs2n9
        readOnly: true
        recursiveReadOnly: Disabled
    hostIP: 10.200.0.1
    hostIPs:
    - ip: 10.200.0.1
    observedGeneration: 1
    phase: Pending
    podIP: 10.200.1.212
    podIPs:
    - ip: 10.200.1.212
    qosClass: BestEffort
    startTime: "2026-12-25T07:14:12Z"
