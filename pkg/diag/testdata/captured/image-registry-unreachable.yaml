code: image-registry-unreachable
events:
- action: Binding
  eventTime: "2026-12-25T07:14:12.499096Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: check-qmeppl7v-zf9rr
    namespace: verify-test-w4cpp
    resourceVersion: "14307"
    uid: 13c0ec84-5c9e-4c65-a4bc-103c809264a7
  lastTimestamp: null
  message: Successfully assigned verify-test-w4cpp/check-qmeppl7v-zf9rr to verify-test
  metadata:
    name: check-qmeppl7v-zf9rr.18f46dc6f468566d
    namespace: verify-test-w4cpp
    resourceVersion: "14311"
    uid: 8903f95a-0a14-468b-99fa-a0410d36695f
  reason: Scheduled
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-vm
  source: {}
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:14:13Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-qmeppl7v-zf9rr
    namespace: verify-test-w4cpp
    resourceVersion: "14308"
    uid: 13c0ec84-5c9e-4c65-a4bc-103c809264a7
  lastTimestamp: "2026-12-25T07:14:13Z"
  message: Pulling image "127.0.0.1:1/app:1"
  metadata:
    name: check-qmeppl7v-zf9rr.18f46dc7128881ee
    namespace: verify-test-w4cpp
    resourceVersion: "14356"
    uid: 5d916da7-9a36-45af-ac7a-14cc119d74c0
  reason: Pulling
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:14:13Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-qmeppl7v-zf9rr
    namespace: verify-test-w4cpp
    resourceVersion: "14308"
    uid: 13c0ec84-5c9e-4c65-a4bc-103c809264a7
  lastTimestamp: "2026-12-25T07:14:13Z"
  message: 'Failed to pull image "127.0.0.1:1/app:1": failed to pull and unpack image
    "127.0.0.1:1/app:1": failed to resolve reference "127.0.0.1:1/app:1": failed to
    do request: Head "http://127.0.0.1:1/v2/app/manifests/1": dial tcp 127.0.0.1:1:
    connect: connection refused'
  metadata:
    name: check-qmeppl7v-zf9rr.18f46dc712d58694
    namespace: verify-test-w4cpp
    resourceVersion: "14357"
    uid: be0edace-db04-4983-84a5-c3b4008edeff
  reason: Failed
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Warning
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:14:13Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-qmeppl7v-zf9rr
    namespace: verify-test-w4cpp
    resourceVersion: "14308"
    uid: 13c0ec84-5c9e-4c65-a4bc-103c809264a7
  lastTimestamp: "2026-12-25T07:14:13Z"
  message: 'Error: ErrImagePull'
  metadata:
    name: check-qmeppl7v-zf9rr.18f46dc712d5fe4b
    namespace: verify-test-w4cpp
    resourceVersion: "14358"
    uid: 65044e68-27c9-4c04-a30e-5048c44f9934
  reason: Failed
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Warning
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:14:13Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-qmeppl7v-zf9rr
    namespace: verify-test-w4cpp
    resourceVersion: "14308"
    uid: 13c0ec84-5c9e-4c65-a4bc-103c809264a7
  lastTimestamp: "2026-12-25T07:14:13Z"
  message: Back-off pulling image "127.0.0.1:1/app:1"
  metadata:
    name: check-qmeppl7v-zf9rr.18f46dc7370a0d18
    namespace: verify-test-w4cpp
    resourceVersion: "14406"
    uid: 62e2cc20-89da-4790-893d-5b77875669d5
  reason: BackOff
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:14:13Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-qmeppl7v-zf9rr
    namespace: verify-test-w4cpp
    resourceVersion: "14308"
    uid: 13c0ec84-5c9e-4c65-a4bc-103c809264a7
  lastTimestamp: "2026-12-25T07:14:13Z"
  message: 'Error: ImagePullBackOff'
  metadata:
    name: check-qmeppl7v-zf9rr.18f46dc7370a32c8
    namespace: verify-test-w4cpp
    resourceVersion: "14407"
    uid: bb3e6e5c-42df-4efd-acc6-dab51b2963ce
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
    name: check-qmeppl7v
    namespace: verify-test-w4cpp
    resourceVersion: "14306"
    uid: 487069d7-36ac-4f86-b18d-7f6fd4ee30d0
  lastTimestamp: "2026-12-25T07:14:12Z"
  message: 'Created pod: check-qmeppl7v-zf9rr'
  metadata:
    name: check-qmeppl7v.18f46dc6f42674a0
    namespace: verify-test-w4cpp
    resourceVersion: "14310"
    uid: 3cbe4328-9ee0-4b45-8c57-f0bf4f508269
  reason: SuccessfulCreate
  reportingComponent: job-controller
  reportingInstance: ""
  source:
    component: job-controller
  type: Normal
job:
  metadata:
    name: check-qmeppl7v
    namespace: verify-test-w4cpp
    resourceVersion: "14309"
    uid: 487069d7-36ac-4f86-b18d-7f6fd4ee30d0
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
    name: check-qmeppl7v-zf9rr
    namespace: verify-test-w4cpp
    resourceVersion: "14408"
    uid: 13c0ec84-5c9e-4c65-a4bc-103c809264a7
  spec:
    containers:
    - image: 127.0.0.1:1/app:1
      imagePullPolicy: IfNotPresent
      name: check
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-h5jkz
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
    - name: kube-api-access-h5jkz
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
      lastTransitionTime: "2026-12-25T07:14:13Z"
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
    - image: 127.0.0.1:1/app:1
      imageID: ""
      lastState: {}
      name: check
      ready: false
      restartCount: 0
      started: false
      state:
        waiting:
          message: 'failed to pull and unpack image "127.0.0.1:1/app:1": failed to
            resolve reference "127.0.0.1:1/app:1": failed to do request: Head "http://127.0.0.1:1/v2/app/manifests/1":
            dial tcp 127.0.0.1:1: connect: connection refused'
          reason: ErrImagePull
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-h5jkz
        readOnly: true
        recursiveReadOnly: Disabled
    hostIP: 10.200.0.1
    hostIPs:
    - ip: 10.200.0.1
    observedGeneration: 1
    phase: Pending
    podIP: 10.200.1.213
    podIPs:
    - ip: 10.200.1.213
    qosClass: BestEffort
    startTime: "2026-12-25T07:14:12Z"
