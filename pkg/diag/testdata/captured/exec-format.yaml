code: exec-format
events:
- action: Binding
  eventTime: "2026-12-25T07:13:07.473547Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: check-3hu3h62n-tqwqx
    namespace: verify-test-25s7m
    resourceVersion: "11736"
    uid: 22155b73-831b-4dcf-8825-f881af5ca3a8
  lastTimestamp: null
  message: Successfully assigned verify-test-25s7m/check-3hu3h62n-tqwqx to verify-test
  metadata:
    name: check-3hu3h62n-tqwqx.18f46db7d0955ce6
    namespace: verify-test-25s7m
    resourceVersion: "11740"
    uid: 95fd3dd3-a0a0-44a5-b3b6-2b73c7871523
  reason: Scheduled
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-vm
  source: {}
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:07Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-3hu3h62n-tqwqx
    namespace: verify-test-25s7m
    resourceVersion: "11739"
    uid: 22155b73-831b-4dcf-8825-f881af5ca3a8
  lastTimestamp: "2026-12-25T07:13:07Z"
  message: Container image "busybox:1.35" already present on machine
  metadata:
    name: check-3hu3h62n-tqwqx.18f46db7eae613aa
    namespace: verify-test-25s7m
    resourceVersion: "11756"
    uid: 10ad6baa-fada-4ec9-9a3d-24a12924fb3e
  reason: Pulled
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:07Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-3hu3h62n-tqwqx
    namespace: verify-test-25s7m
    resourceVersion: "11739"
    uid: 22155b73-831b-4dcf-8825-f881af5ca3a8
  lastTimestamp: "2026-12-25T07:13:07Z"
  message: 'Created container: check'
  metadata:
    name: check-3hu3h62n-tqwqx.18f46db7ebbb2387
    namespace: verify-test-25s7m
    resourceVersion: "11757"
    uid: 25ba4a34-6669-4dd9-8e03-674f488cffb9
  reason: Created
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:07Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-3hu3h62n-tqwqx
    namespace: verify-test-25s7m
    resourceVersion: "11739"
    uid: 22155b73-831b-4dcf-8825-f881af5ca3a8
  lastTimestamp: "2026-12-25T07:13:07Z"
  message: Started container check
  metadata:
    name: check-3hu3h62n-tqwqx.18f46db7ef99d457
    namespace: verify-test-25s7m
    resourceVersion: "11758"
    uid: ce62d9da-e0a5-492c-8380-c0df0a1b3c3f
  reason: Started
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:07Z"
  involvedObject:
    apiVersion: batch/v1
    kind: Job
    name: check-3hu3h62n
    namespace: verify-test-25s7m
    resourceVersion: "11735"
    uid: ccabb13e-937d-4b5f-a19b-6d72e7f8e6fe
  lastTimestamp: "2026-12-25T07:13:07Z"
  message: 'Created pod: check-3hu3h62n-tqwqx'
  metadata:
    name: check-3hu3h62n.18f46db7d0413a7b
    namespace: verify-test-25s7m
    resourceVersion: "11738"
    uid: f6c9b572-90ca-468b-8732-cd05b3fe1034
  reason: SuccessfulCreate
  reportingComponent: job-controller
  reportingInstance: ""
  source:
    component: job-controller
  type: Normal
job:
  metadata:
    name: check-3hu3h62n
    namespace: verify-test-25s7m
    resourceVersion: "11737"
    uid: ccabb13e-937d-4b5f-a19b-6d72e7f8e6fe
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
    startTime: "2026-12-25T07:13:07Z"
    terminating: 0
    uncountedTerminatedPods: {}
lastLines:
- 'exec /data/garbage: exec format error'
pod:
  metadata:
    name: check-3hu3h62n-tqwqx
    namespace: verify-test-25s7m
    resourceVersion: "11764"
    uid: 22155b73-831b-4dcf-8825-f881af5ca3a8
  spec:
    containers:
    - command:
      - /data/garbage
      image: busybox:1.35
      imagePullPolicy: IfNotPresent
      name: check
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /data
        name: data
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-n7j8z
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
    - configMap:
        defaultMode: 493
        name: settings
      name: data
    - name: kube-api-access-n7j8z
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
      lastTransitionTime: "2026-12-25T07:13:08Z"
      observedGeneration: 1
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:07Z"
      observedGeneration: 1
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:07Z"
      observedGeneration: 1
      reason: PodFailed
      status: "False"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:07Z"
      observedGeneration: 1
      reason: PodFailed
      status: "False"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:07Z"
      observedGeneration: 1
      status: "True"
      type: PodScheduled
    containerStatuses:
    - containerID: containerd://8bcbac16c1ba11a7b85f4a97a4a93c064796eaa579de231381fb800a7b0fea58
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
          containerID: containerd://8bcbac16c1ba11a7b85f4a97a4a93c064796eaa579de231381fb800a7b0fea58
          exitCode: 1
          finishedAt: "2026-12-25T07:13:07Z"
          reason: Error
          startedAt: "2026-12-25T07:13:07Z"
      volumeMounts:
      - mountPath: /data
        name: data
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-n7j8z
        readOnly: true
        recursiveReadOnly: Disabled
    hostIP: 10.200.0.1
    hostIPs:
    - ip: 10.200.0.1
    observedGeneration: 1
    phase: Pending
    podIP: 10.200.1.140
    podIPs:
    - ip: 10.200.1.140
    qosClass: BestEffort
    startTime: "2026-12-25T07:13:07Z"
