code: command-not-found
events:
- action: Binding
  eventTime: "2026-12-25T07:13:25.804859Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: check-hrenu6gr-b9xgm
    namespace: verify-test-kjkxq
    resourceVersion: "12191"
    uid: a83c4de6-7a78-4e0d-a811-78b1f5b1c1c0
  lastTimestamp: null
  message: Successfully assigned verify-test-kjkxq/check-hrenu6gr-b9xgm to verify-test
  metadata:
    name: check-hrenu6gr-b9xgm.18f46dbc1536df80
    namespace: verify-test-kjkxq
    resourceVersion: "12195"
    uid: e4d9d2ea-e289-4879-835a-b6b98a14833c
  reason: Scheduled
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-vm
  source: {}
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:26Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-hrenu6gr-b9xgm
    namespace: verify-test-kjkxq
    resourceVersion: "12192"
    uid: a83c4de6-7a78-4e0d-a811-78b1f5b1c1c0
  lastTimestamp: "2026-12-25T07:13:26Z"
  message: Container image "busybox:1.35" already present on machine
  metadata:
    name: check-hrenu6gr-b9xgm.18f46dbc2e11e145
    namespace: verify-test-kjkxq
    resourceVersion: "12201"
    uid: ba0023bd-6bfa-4fdb-94c7-4ded44d08716
  reason: Pulled
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:26Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-hrenu6gr-b9xgm
    namespace: verify-test-kjkxq
    resourceVersion: "12192"
    uid: a83c4de6-7a78-4e0d-a811-78b1f5b1c1c0
  lastTimestamp: "2026-12-25T07:13:26Z"
  message: 'Created container: check'
  metadata:
    name: check-hrenu6gr-b9xgm.18f46dbc2f1a2989
    namespace: verify-test-kjkxq
    resourceVersion: "12202"
    uid: ea622356-67d3-4ebb-b759-3db6c3c323be
  reason: Created
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:26Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-hrenu6gr-b9xgm
    namespace: verify-test-kjkxq
    resourceVersion: "12192"
    uid: a83c4de6-7a78-4e0d-a811-78b1f5b1c1c0
  lastTimestamp: "2026-12-25T07:13:26Z"
  message: 'Error: failed to create containerd task: failed to create shim task: OCI
    runtime create failed: runc create failed: unable to start container process:
    exec: "pytest-9": executable file not found in $PATH: unknown'
  metadata:
    name: check-hrenu6gr-b9xgm.18f46dbc34532e0d
    namespace: verify-test-kjkxq
    resourceVersion: "12203"
    uid: dabd91d1-6cc0-41e4-bbb9-cd1c382c240e
  reason: Failed
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Warning
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:25Z"
  involvedObject:
    apiVersion: batch/v1
    kind: Job
    name: check-hrenu6gr
    namespace: verify-test-kjkxq
    resourceVersion: "12190"
    uid: b046cffd-edf8-4f2f-9d06-6e8f8afa6b60
  lastTimestamp: "2026-12-25T07:13:25Z"
  message: 'Created pod: check-hrenu6gr-b9xgm'
  metadata:
    name: check-hrenu6gr.18f46dbc14d5f7ea
    namespace: verify-test-kjkxq
    resourceVersion: "12194"
    uid: c835a06a-985b-4f51-9c10-1d24e93cb6a9
  reason: SuccessfulCreate
  reportingComponent: job-controller
  reportingInstance: ""
  source:
    component: job-controller
  type: Normal
job:
  metadata:
    name: check-hrenu6gr
    namespace: verify-test-kjkxq
    resourceVersion: "12193"
    uid: b046cffd-edf8-4f2f-9d06-6e8f8afa6b60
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
    startTime: "2026-12-25T07:13:25Z"
    terminating: 0
    uncountedTerminatedPods: {}
pod:
  metadata:
    name: check-hrenu6gr-b9xgm
    namespace: verify-test-kjkxq
    resourceVersion: "12205"
    uid: a83c4de6-7a78-4e0d-a811-78b1f5b1c1c0
  spec:
    containers:
    - command:
      - pytest-9
      image: busybox:1.35
      imagePullPolicy: IfNotPresent
      name: check
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-hvcz4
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
    - name: kube-api-access-hvcz4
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
      observedGeneration: 1
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:25Z"
      observedGeneration: 1
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:25Z"
      observedGeneration: 1
      reason: PodFailed
      status: "False"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:25Z"
      observedGeneration: 1
      reason: PodFailed
      status: "False"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:25Z"
      observedGeneration: 1
      status: "True"
      type: PodScheduled
    containerStatuses:
    - containerID: containerd://d519db7fa933b98b138d2d8913849acc23a58f211593f1340ec02a868aa1d83b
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
          containerID: containerd://d519db7fa933b98b138d2d8913849acc23a58f211593f1340ec02a868aa1d83b
          exitCode: 128
          finishedAt: "2026-12-25T07:13:26Z"
          message: 'failed to create containerd task: failed to create shim task:
            OCI runtime create failed: runc create failed: unable to start container
            process: exec: "pytest-9": executable file not found in $PATH: unknown'
          reason: StartError
          startedAt: "1970-01-01T00:00:00Z"
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-hvcz4
        readOnly: true
        recursiveReadOnly: Disabled
    hostIP: 10.200.0.1
    hostIPs:
    - ip: 10.200.0.1
    observedGeneration: 1
    phase: Pending
    podIP: 10.200.1.150
    podIPs:
    - ip: 10.200.1.150
    qosClass: BestEffort
    startTime: "2026-12-25T07:13:25Z"
