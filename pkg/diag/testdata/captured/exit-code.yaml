code: exit-code
events:
- action: Binding
  eventTime: "2026-12-25T07:13:34.933856Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: check-wyynhdhv-mmqq5
    namespace: verify-test-9dbgm
    resourceVersion: "12483"
    uid: e3c1d45c-0c19-4edd-928f-23457d7f319b
  lastTimestamp: null
  message: Successfully assigned verify-test-9dbgm/check-wyynhdhv-mmqq5 to verify-test
  metadata:
    name: check-wyynhdhv-mmqq5.18f46dbe3558459e
    namespace: verify-test-9dbgm
    resourceVersion: "12487"
    uid: d05c0f99-9858-4dc8-9ee2-b81eaed13408
  reason: Scheduled
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-vm
  source: {}
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:35Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-wyynhdhv-mmqq5
    namespace: verify-test-9dbgm
    resourceVersion: "12484"
    uid: e3c1d45c-0c19-4edd-928f-23457d7f319b
  lastTimestamp: "2026-12-25T07:13:35Z"
  message: Container image "busybox:1.35" already present on machine
  metadata:
    name: check-wyynhdhv-mmqq5.18f46dbe508022b8
    namespace: verify-test-9dbgm
    resourceVersion: "12496"
    uid: 40410aed-bec6-488e-9d6b-32ee5823330e
  reason: Pulled
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:35Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-wyynhdhv-mmqq5
    namespace: verify-test-9dbgm
    resourceVersion: "12484"
    uid: e3c1d45c-0c19-4edd-928f-23457d7f319b
  lastTimestamp: "2026-12-25T07:13:35Z"
  message: 'Created container: check'
  metadata:
    name: check-wyynhdhv-mmqq5.18f46dbe5156a74f
    namespace: verify-test-9dbgm
    resourceVersion: "12497"
    uid: 85d6c54e-0505-4a58-acde-0c1881cfc84e
  reason: Created
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:35Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-wyynhdhv-mmqq5
    namespace: verify-test-9dbgm
    resourceVersion: "12484"
    uid: e3c1d45c-0c19-4edd-928f-23457d7f319b
  lastTimestamp: "2026-12-25T07:13:35Z"
  message: Started container check
  metadata:
    name: check-wyynhdhv-mmqq5.18f46dbe56b35666
    namespace: verify-test-9dbgm
    resourceVersion: "12500"
    uid: 1b241d30-a450-4236-92c2-7dfae72b69f2
  reason: Started
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:34Z"
  involvedObject:
    apiVersion: batch/v1
    kind: Job
    name: check-wyynhdhv
    namespace: verify-test-9dbgm
    resourceVersion: "12482"
    uid: 2f5bf1bb-5837-4cb7-81b5-655d926d436f
  lastTimestamp: "2026-12-25T07:13:34Z"
  message: 'Created pod: check-wyynhdhv-mmqq5'
  metadata:
    name: check-wyynhdhv.18f46dbe351345e0
    namespace: verify-test-9dbgm
    resourceVersion: "12485"
    uid: 0afeaf6e-cd3e-40be-97bf-0f5a750e8e92
  reason: SuccessfulCreate
  reportingComponent: job-controller
  reportingInstance: ""
  source:
    component: job-controller
  type: Normal
job:
  metadata:
    name: check-wyynhdhv
    namespace: verify-test-9dbgm
    resourceVersion: "12486"
    uid: 2f5bf1bb-5837-4cb7-81b5-655d926d436f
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
    startTime: "2026-12-25T07:13:34Z"
    terminating: 0
    uncountedTerminatedPods: {}
lastLines:
- 'sh: absent-program: not found'
pod:
  metadata:
    name: check-wyynhdhv-mmqq5
    namespace: verify-test-9dbgm
    resourceVersion: "12566"
    uid: e3c1d45c-0c19-4edd-928f-23457d7f319b
  spec:
    containers:
    - command:
      - sh
      - -c
      - absent-program
      image: busybox:1.35
      imagePullPolicy: IfNotPresent
      name: check
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-zrn8z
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
    - name: kube-api-access-zrn8z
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
      lastTransitionTime: "2026-12-25T07:13:36Z"
      observedGeneration: 1
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:34Z"
      observedGeneration: 1
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:34Z"
      observedGeneration: 1
      reason: PodFailed
      status: "False"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:34Z"
      observedGeneration: 1
      reason: PodFailed
      status: "False"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:34Z"
      observedGeneration: 1
      status: "True"
      type: PodScheduled
    containerStatuses:
    - containerID: containerd://90c4682e9e610e84ddfedf3c0ae0034df9e963f75919e559b66dce94784eb57b
      image: 127.0.0.1:34631/library/busybox:1.35
      imageID: 127.0.0.1:34631/library/busybox@sha256:a53229e79ee8973a47086410a08c0f0ba5534b37522193ca8daa40bef7493460
      lastState: {}
      name: check
      ready: false
      resources: {}
      restartCount: 0
      started: false
      state:
        terminated:
          containerID: containerd://90c4682e9e610e84ddfedf3c0ae0034df9e963f75919e559b66dce94784eb57b
          exitCode: 127
          finishedAt: "2026-12-25T07:13:35Z"
          reason: Error
          startedAt: "2026-12-25T07:13:35Z"
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-zrn8z
        readOnly: true
        recursiveReadOnly: Disabled
    hostIP: 10.200.0.1
    hostIPs:
    - ip: 10.200.0.1
    observedGeneration: 1
    phase: Pending
    podIP: 10.200.1.155
    podIPs:
    - ip: 10.200.1.155
    qosClass: BestEffort
    startTime: "2026-12-25T07:13:34Z"
