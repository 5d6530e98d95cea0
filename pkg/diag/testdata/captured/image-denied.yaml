code: image-denied
events:
- action: Binding
  eventTime: "2026-12-25T07:14:13.786206Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: check-wu5i4d2r-nnkjq
    namespace: verify-test-d7p2n
    resourceVersion: "14417"
    uid: e9f84b9e-e37c-409d-b558-fb4e805cf064
  lastTimestamp: null
  message: Successfully assigned verify-test-d7p2n/check-wu5i4d2r-nnkjq to verify-test
  metadata:
    name: check-wu5i4d2r-nnkjq.18f46dc74120244b
    namespace: verify-test-d7p2n
    resourceVersion: "14421"
    uid: 10feb048-26b1-4c55-be7d-24e07b89a72c
  reason: Scheduled
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-vm
  source: {}
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:14:14Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-wu5i4d2r-nnkjq
    namespace: verify-test-d7p2n
    resourceVersion: "14418"
    uid: e9f84b9e-e37c-409d-b558-fb4e805cf064
  lastTimestamp: "2026-12-25T07:14:14Z"
  message: Pulling image "127.0.0.1:34815/app:1"
  metadata:
    name: check-wu5i4d2r-nnkjq.18f46dc75a037f3a
    namespace: verify-test-d7p2n
    resourceVersion: "14450"
    uid: 92abed49-f6e3-43f6-a17e-34046df4f05d
  reason: Pulling
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:14:14Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-wu5i4d2r-nnkjq
    namespace: verify-test-d7p2n
    resourceVersion: "14418"
    uid: e9f84b9e-e37c-409d-b558-fb4e805cf064
  lastTimestamp: "2026-12-25T07:14:14Z"
  message: 'Failed to pull image "127.0.0.1:34815/app:1": failed to pull and unpack
    image "127.0.0.1:34815/app:1": failed to resolve reference "127.0.0.1:34815/app:1":
    pulling from host 127.0.0.1:34815 failed with status code [manifests 1]: 401 Unauthorized'
  metadata:
    name: check-wu5i4d2r-nnkjq.18f46dc75a3c4d9e
    namespace: verify-test-d7p2n
    resourceVersion: "14451"
    uid: c6ae1059-64c6-476a-bb77-a90968e13650
  reason: Failed
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Warning
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:14:14Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-wu5i4d2r-nnkjq
    namespace: verify-test-d7p2n
    resourceVersion: "14418"
    uid: e9f84b9e-e37c-409d-b558-fb4e805cf064
  lastTimestamp: "2026-12-25T07:14:14Z"
  message: 'Error: ErrImagePull'
  metadata:
    name: check-wu5i4d2r-nnkjq.18f46dc75a3cf912
    namespace: verify-test-d7p2n
    resourceVersion: "14452"
    uid: 9b4ed307-ead3-4c44-b949-67a82696e60a
  reason: Failed
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Warning
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:14:14Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-wu5i4d2r-nnkjq
    namespace: verify-test-d7p2n
    resourceVersion: "14418"
    uid: e9f84b9e-e37c-409d-b558-fb4e805cf064
  lastTimestamp: "2026-12-25T07:14:14Z"
  message: Back-off pulling image "127.0.0.1:34815/app:1"
  metadata:
    name: check-wu5i4d2r-nnkjq.18f46dc7747f9354
    namespace: verify-test-d7p2n
    resourceVersion: "14468"
    uid: 07cc59e1-c331-4ad5-8b61-54fd10c06ef9
  reason: BackOff
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:14:14Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-wu5i4d2r-nnkjq
    namespace: verify-test-d7p2n
    resourceVersion: "14418"
    uid: e9f84b9e-e37c-409d-b558-fb4e805cf064
  lastTimestamp: "2026-12-25T07:14:14Z"
  message: 'Error: ImagePullBackOff'
  metadata:
    name: check-wu5i4d2r-nnkjq.18f46dc7747fda70
    namespace: verify-test-d7p2n
    resourceVersion: "14469"
    uid: 3bc0e586-f589-452c-bd0c-2115124cd214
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
    apiVersion: batch/v1
    kind: Job
    name: check-wu5i4d2r
    namespace: verify-test-d7p2n
    resourceVersion: "14415"
    uid: fd9e7f8e-a03c-4667-b78f-ce196525aa2a
  lastTimestamp: "2026-12-25T07:14:13Z"
  message: 'Created pod: check-wu5i4d2r-nnkjq'
  metadata:
    name: check-wu5i4d2r.18f46dc740d2ad2c
    namespace: verify-test-d7p2n
    resourceVersion: "14420"
    uid: 8bfed5b4-7d10-46f9-88a4-a2c433d1e01b
  reason: SuccessfulCreate
  reportingComponent: job-controller
  reportingInstance: ""
  source:
    component: job-controller
  type: Normal
job:
  metadata:
    name: check-wu5i4d2r
    namespace: verify-test-d7p2n
    resourceVersion: "14419"
    uid: fd9e7f8e-a03c-4667-b78f-ce196525aa2a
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
    startTime: "2026-12-25T07:14:13Z"
    terminating: 0
    uncountedTerminatedPods: {}
pod:
  metadata:
    name: check-wu5i4d2r-nnkjq
    namespace: verify-test-d7p2n
    resourceVersion: "14470"
    uid: e9f84b9e-e37c-409d-b558-fb4e805cf064
  spec:
    containers:
    - image: 127.0.0.1:34815/app:1
      imagePullPolicy: IfNotPresent
      name: check
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-7r66s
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
    - name: kube-api-access-7r66s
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
      lastTransitionTime: "2026-12-25T07:14:14Z"
      observedGeneration: 1
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:14:13Z"
      observedGeneration: 1
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:14:13Z"
      message: 'containers with unready status: [check]'
      observedGeneration: 1
      reason: ContainersNotReady
      status: "False"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:14:13Z"
      message: 'containers with unready status: [check]'
      observedGeneration: 1
      reason: ContainersNotReady
      status: "False"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:14:13Z"
      observedGeneration: 1
      status: "True"
      type: PodScheduled
    containerStatuses:
    - image: 127.0.0.1:34815/app:1
      imageID: ""
      lastState: {}
      name: check
      ready: false
      restartCount: 0
      started: false
      state:
        waiting:
          message: 'failed to pull and unpack image "127.0.0.1:34815/app:1": failed
            to resolve reference "127.0.0.1:34815/app:1": pulling from host 127.0.0.1:34815
            failed with status code [manifests 1]: 401 Unauthorized'
          reason: ErrImagePull
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-7r66s
        readOnly: true
        recursiveReadOnly: Disabled
    hostIP: 10.200.0.1
    hostIPs:
    - ip: 10.200.0.1
    observedGeneration: 1
    phase: Pending
    podIP: 10.200.1.216
    podIPs:
    - ip: 10.200.1.216
    qosClass: BestEffort
    startTime: "2026-12-25T07:14:13Z"
