code: image-not-found
events:
- action: Binding
  eventTime: "2026-12-25T07:12:22.082589Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: check-m66nvu7i-m97lz
    namespace: verify-test-lwxd8
    resourceVersion: "10609"
    uid: 7a74c707-5387-4772-aee9-498ccb6561b1
  lastTimestamp: null
  message: Successfully assigned verify-test-lwxd8/check-m66nvu7i-m97lz to verify-test
  metadata:
    name: check-m66nvu7i-m97lz.18f46dad3f12224d
    namespace: verify-test-lwxd8
    resourceVersion: "10613"
    uid: bfaede5e-35af-4c09-9864-01fc9f4f3fbb
  reason: Scheduled
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-vm
  source: {}
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:12:22Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.initContainers{warm-up}
    kind: Pod
    name: check-m66nvu7i-m97lz
    namespace: verify-test-lwxd8
    resourceVersion: "10610"
    uid: 7a74c707-5387-4772-aee9-498ccb6561b1
  lastTimestamp: "2026-12-25T07:12:22Z"
  message: Pulling image "busybox:nope"
  metadata:
    name: check-m66nvu7i-m97lz.18f46dad59568a52
    namespace: verify-test-lwxd8
    resourceVersion: "10628"
    uid: c1eb11cd-eb9b-4107-aa6a-46d05d4f3f42
  reason: Pulling
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:12:22Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.initContainers{warm-up}
    kind: Pod
    name: check-m66nvu7i-m97lz
    namespace: verify-test-lwxd8
    resourceVersion: "10610"
    uid: 7a74c707-5387-4772-aee9-498ccb6561b1
  lastTimestamp: "2026-12-25T07:12:22Z"
  message: 'Failed to pull image "busybox:nope": rpc error: code = NotFound desc =
    failed to pull and unpack image "docker.io/library/busybox:nope": failed to resolve
    reference "docker.io/library/busybox:nope": docker.io/library/busybox:nope: not
    found'
  metadata:
    name: check-m66nvu7i-m97lz.18f46dad5ad1c791
    namespace: verify-test-lwxd8
    resourceVersion: "10630"
    uid: 45239f32-8f28-429b-b983-c11a9f2b105e
  reason: Failed
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Warning
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:12:22Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.initContainers{warm-up}
    kind: Pod
    name: check-m66nvu7i-m97lz
    namespace: verify-test-lwxd8
    resourceVersion: "10610"
    uid: 7a74c707-5387-4772-aee9-498ccb6561b1
  lastTimestamp: "2026-12-25T07:12:22Z"
  message: 'Error: ErrImagePull'
  metadata:
    name: check-m66nvu7i-m97lz.18f46dad5ad227a5
    namespace: verify-test-lwxd8
    resourceVersion: "10631"
    uid: 922abb43-d192-4fe9-8917-46713f2f02c6
  reason: Failed
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Warning
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:12:23Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.initContainers{warm-up}
    kind: Pod
    name: check-m66nvu7i-m97lz
    namespace: verify-test-lwxd8
    resourceVersion: "10610"
    uid: 7a74c707-5387-4772-aee9-498ccb6561b1
  lastTimestamp: "2026-12-25T07:12:23Z"
  message: Back-off pulling image "busybox:nope"
  metadata:
    name: check-m66nvu7i-m97lz.18f46dad90a76674
    namespace: verify-test-lwxd8
    resourceVersion: "10649"
    uid: a79bf20d-91a4-468e-bfa8-e72922d0cea0
  reason: BackOff
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:12:23Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.initContainers{warm-up}
    kind: Pod
    name: check-m66nvu7i-m97lz
    namespace: verify-test-lwxd8
    resourceVersion: "10610"
    uid: 7a74c707-5387-4772-aee9-498ccb6561b1
  lastTimestamp: "2026-12-25T07:12:23Z"
  message: 'Error: ImagePullBackOff'
  metadata:
    name: check-m66nvu7i-m97lz.18f46dad90a7e8ef
    namespace: verify-test-lwxd8
    resourceVersion: "10653"
    uid: fdded418-d3fd-478a-b9fc-17f767621f8f
  reason: Failed
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Warning
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:12:22Z"
  involvedObject:
    apiVersion: batch/v1
    kind: Job
    name: check-m66nvu7i
    namespace: verify-test-lwxd8
    resourceVersion: "10601"
    uid: 540e30c6-879a-4955-972f-f6237b8c3602
  lastTimestamp: "2026-12-25T07:12:22Z"
  message: 'Created pod: check-m66nvu7i-m97lz'
  metadata:
    name: check-m66nvu7i.18f46dad3eba1ed9
    namespace: verify-test-lwxd8
    resourceVersion: "10612"
    uid: e4123d3a-73e9-415e-8406-5a69a74be133
  reason: SuccessfulCreate
  reportingComponent: job-controller
  reportingInstance: ""
  source:
    component: job-controller
  type: Normal
job:
  metadata:
    name: check-m66nvu7i
    namespace: verify-test-lwxd8
    resourceVersion: "10611"
    uid: 540e30c6-879a-4955-972f-f6237b8c3602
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
    startTime: "2026-12-25T07:12:22Z"
    terminating: 0
    uncountedTerminatedPods: {}
pod:
  metadata:
    name: check-m66nvu7i-m97lz
    namespace: verify-test-lwxd8
    resourceVersion: "10652"
    uid: 7a74c707-5387-4772-aee9-498ccb6561b1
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
        name: kube-api-access-87lc8
        readOnly: true
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    initContainers:
    - image: busybox:nope
      imagePullPolicy: IfNotPresent
      name: warm-up
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-87lc8
        readOnly: true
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
    - name: kube-api-access-87lc8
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
      lastTransitionTime: "2026-12-25T07:12:23Z"
      observedGeneration: 1
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:12:22Z"
      message: 'containers with incomplete status: [warm-up]'
      observedGeneration: 1
      reason: ContainersNotInitialized
      status: "False"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:12:22Z"
      message: 'containers with unready status: [check]'
      observedGeneration: 1
      reason: ContainersNotReady
      status: "False"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:12:22Z"
      message: 'containers with unready status: [check]'
      observedGeneration: 1
      reason: ContainersNotReady
      status: "False"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:12:22Z"
      observedGeneration: 1
      status: "True"
      type: PodScheduled
    containerStatuses:
    - image: busybox:1.35
      imageID: ""
      lastState: {}
      name: check
      ready: false
      restartCount: 0
      started: false
      state:
        waiting:
          reason: PodInitializing
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-87lc8
        readOnly: true
        recursiveReadOnly: Disabled
    hostIP: 10.200.0.1
    hostIPs:
    - ip: 10.200.0.1
    initContainerStatuses:
    - image: busybox:nope
      imageID: ""
      lastState: {}
      name: warm-up
      ready: false
      restartCount: 0
      started: false
      state:
        waiting:
          message: 'rpc error: code = NotFound desc = failed to pull and unpack image
            "docker.io/library/busybox:nope": failed to resolve reference "docker.io/library/busybox:nope":
            docker.io/library/busybox:nope: not found'
          reason: ErrImagePull
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-87lc8
        readOnly: true
        recursiveReadOnly: Disabled
    observedGeneration: 1
    phase: Pending
    podIP: 10.200.1.107
    podIPs:
    - ip: 10.200.1.107
    qosClass: BestEffort
    startTime: "2026-12-25T07:12:22Z"
