code: image-tls
events:
- action: Binding
  eventTime: "2026-12-25T07:14:12.840724Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: check-56vxbwgh-kvlrx
    namespace: verify-test-gk7tn
    resourceVersion: "14338"
    uid: d077aea3-77f4-4360-b8c2-9ffebc5153e8
  lastTimestamp: null
  message: Successfully assigned verify-test-gk7tn/check-56vxbwgh-kvlrx to verify-test
  metadata:
    name: check-56vxbwgh-kvlrx.18f46dc708c5322c
    namespace: verify-test-gk7tn
    resourceVersion: "14341"
    uid: 39cf20e1-3d44-4b29-938f-1bcfdf502933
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
    name: check-56vxbwgh-kvlrx
    namespace: verify-test-gk7tn
    resourceVersion: "14339"
    uid: d077aea3-77f4-4360-b8c2-9ffebc5153e8
  lastTimestamp: "2026-12-25T07:14:13Z"
  message: Pulling image "10.200.0.1:44725/app:1"
  metadata:
    name: check-56vxbwgh-kvlrx.18f46dc722bea554
    namespace: verify-test-gk7tn
    resourceVersion: "14365"
    uid: 8d04a8e9-ceb1-4f2c-8e81-b4a7032b2419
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
    name: check-56vxbwgh-kvlrx
    namespace: verify-test-gk7tn
    resourceVersion: "14339"
    uid: d077aea3-77f4-4360-b8c2-9ffebc5153e8
  lastTimestamp: "2026-12-25T07:14:13Z"
  message: 'Failed to pull image "10.200.0.1:44725/app:1": failed to pull and unpack
    image "10.200.0.1:44725/app:1": failed to resolve reference "10.200.0.1:44725/app:1":
    failed to do request: Head "https://10.200.0.1:44725/v2/app/manifests/1": x509:
    certificate is valid for 127.0.0.1, ::1, not 10.200.0.1'
  metadata:
    name: check-56vxbwgh-kvlrx.18f46dc7230c8827
    namespace: verify-test-gk7tn
    resourceVersion: "14366"
    uid: 0287edea-04eb-42cb-9d01-2b670936ce63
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
    name: check-56vxbwgh-kvlrx
    namespace: verify-test-gk7tn
    resourceVersion: "14339"
    uid: d077aea3-77f4-4360-b8c2-9ffebc5153e8
  lastTimestamp: "2026-12-25T07:14:13Z"
  message: 'Error: ErrImagePull'
  metadata:
    name: check-56vxbwgh-kvlrx.18f46dc7230ce25c
    namespace: verify-test-gk7tn
    resourceVersion: "14367"
    uid: 9e230fb5-6258-4042-869c-b5bb9dad70dd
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
    name: check-56vxbwgh-kvlrx
    namespace: verify-test-gk7tn
    resourceVersion: "14339"
    uid: d077aea3-77f4-4360-b8c2-9ffebc5153e8
  lastTimestamp: "2026-12-25T07:14:13Z"
  message: Back-off pulling image "10.200.0.1:44725/app:1"
  metadata:
    name: check-56vxbwgh-kvlrx.18f46dc736daa43a
    namespace: verify-test-gk7tn
    resourceVersion: "14403"
    uid: f5c29ff8-a9d7-4f6a-adcc-3e5946c2db06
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
    name: check-56vxbwgh-kvlrx
    namespace: verify-test-gk7tn
    resourceVersion: "14339"
    uid: d077aea3-77f4-4360-b8c2-9ffebc5153e8
  lastTimestamp: "2026-12-25T07:14:13Z"
  message: 'Error: ImagePullBackOff'
  metadata:
    name: check-56vxbwgh-kvlrx.18f46dc736e30be9
    namespace: verify-test-gk7tn
    resourceVersion: "14405"
    uid: 591e0d1e-b81a-4eac-98b9-65c0b72d2a44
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
    name: check-56vxbwgh
    namespace: verify-test-gk7tn
    resourceVersion: "14337"
    uid: 40346be8-bc4e-4a4d-a31b-a52c4c42299d
  lastTimestamp: "2026-12-25T07:14:12Z"
  message: 'Created pod: check-56vxbwgh-kvlrx'
  metadata:
    name: check-56vxbwgh.18f46dc7088d5b33
    namespace: verify-test-gk7tn
    resourceVersion: "14340"
    uid: 22a224f6-e0f3-4a27-8dce-420b2fe7b612
  reason: SuccessfulCreate
  reportingComponent: job-controller
  reportingInstance: ""
  source:
    component: job-controller
  type: Normal
job:
  metadata:
    name: check-56vxbwgh
    namespace: verify-test-gk7tn
    resourceVersion: "14342"
    uid: 40346be8-bc4e-4a4d-a31b-a52c4c42299d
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
    name: check-56vxbwgh-kvlrx
    namespace: verify-test-gk7tn
    resourceVersion: "14410"
    uid: d077aea3-77f4-4360-b8c2-9ffebc5153e8
  spec:
    containers:
    - image: 10.200.0.1:44725/app:1
      imagePullPolicy: IfNotPresent
      name: check
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-kjtkt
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
    - name: kube-api-access-kjtkt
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
    - image: 10.200.0.1:44725/app:1
      imageID: ""
      lastState: {}
      name: check
      ready: false
      restartCount: 0
      started: false
      state:
        waiting:
          message: 'failed to pull and unpack image "10.200.0.1:44725/app:1": failed
            to resolve reference "10.200.0.1:44725/app:1": failed to do request: Head
            "https://10.200.0.1:44725/v2/app/manifests/1": x509: certificate is valid
            for 127.0.0.1, ::1, not 10.200.0.1'
          reason: ErrImagePull
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-kjtkt
        readOnly: true
        recursiveReadOnly: Disabled
    hostIP: 10.200.0.1
    hostIPs:
    - ip: 10.200.0.1
    observedGeneration: 1
    phase: Pending
    podIP: 10.200.1.215
    podIPs:
    - ip: 10.200.1.215
    qosClass: BestEffort
    startTime: "2026-12-25T07:14:12Z"
