code: pod-evicted
events:
- action: Binding
  eventTime: "2026-12-25T07:13:24.785115Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: check-gqvg722f-ct2jz
    namespace: verify-test-vtvcr
    resourceVersion: "12147"
    uid: 4ce6c2ae-d466-4600-89c9-8daa12dfb204
  lastTimestamp: null
  message: Successfully assigned verify-test-vtvcr/check-gqvg722f-ct2jz to verify-test
  metadata:
    name: check-gqvg722f-ct2jz.18f46dbbd86ebf64
    namespace: verify-test-vtvcr
    resourceVersion: "12151"
    uid: f8ceb33f-eb55-4b51-92f7-821facb3f958
  reason: Scheduled
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-vm
  source: {}
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:25Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-gqvg722f-ct2jz
    namespace: verify-test-vtvcr
    resourceVersion: "12148"
    uid: 4ce6c2ae-d466-4600-89c9-8daa12dfb204
  lastTimestamp: "2026-12-25T07:13:25Z"
  message: Container image "busybox:1.35" already present on machine
  metadata:
    name: check-gqvg722f-ct2jz.18f46dbbf2e851a0
    namespace: verify-test-vtvcr
    resourceVersion: "12156"
    uid: 5e03d41e-7be4-4250-b0ba-f71e4188b0ae
  reason: Pulled
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:25Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-gqvg722f-ct2jz
    namespace: verify-test-vtvcr
    resourceVersion: "12148"
    uid: 4ce6c2ae-d466-4600-89c9-8daa12dfb204
  lastTimestamp: "2026-12-25T07:13:25Z"
  message: 'Created container: check'
  metadata:
    name: check-gqvg722f-ct2jz.18f46dbbf3d16705
    namespace: verify-test-vtvcr
    resourceVersion: "12157"
    uid: 9b984726-cd54-4d11-a80c-4ec607b28f83
  reason: Created
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:25Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-gqvg722f-ct2jz
    namespace: verify-test-vtvcr
    resourceVersion: "12148"
    uid: 4ce6c2ae-d466-4600-89c9-8daa12dfb204
  lastTimestamp: "2026-12-25T07:13:25Z"
  message: Started container check
  metadata:
    name: check-gqvg722f-ct2jz.18f46dbbf7d262d0
    namespace: verify-test-vtvcr
    resourceVersion: "12158"
    uid: 79138982-97a5-402b-a72b-1876f578b83d
  reason: Started
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:33Z"
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: check-gqvg722f-ct2jz
    namespace: verify-test-vtvcr
    resourceVersion: "12148"
    uid: 4ce6c2ae-d466-4600-89c9-8daa12dfb204
  lastTimestamp: "2026-12-25T07:13:33Z"
  message: 'Usage of EmptyDir volume "data" exceeds the limit "1Mi". '
  metadata:
    name: check-gqvg722f-ct2jz.18f46dbdcf9b65a7
    namespace: verify-test-vtvcr
    resourceVersion: "12413"
    uid: 3adde23a-39ef-42e4-92e9-2862c478e203
  reason: Evicted
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Warning
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:33Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-gqvg722f-ct2jz
    namespace: verify-test-vtvcr
    resourceVersion: "12148"
    uid: 4ce6c2ae-d466-4600-89c9-8daa12dfb204
  lastTimestamp: "2026-12-25T07:13:33Z"
  message: Stopping container check
  metadata:
    name: check-gqvg722f-ct2jz.18f46dbdcf9e4808
    namespace: verify-test-vtvcr
    resourceVersion: "12414"
    uid: 6fb0ddf0-5a18-4ada-832c-ed9344117219
  reason: Killing
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:24Z"
  involvedObject:
    apiVersion: batch/v1
    kind: Job
    name: check-gqvg722f
    namespace: verify-test-vtvcr
    resourceVersion: "12146"
    uid: 5c2573e8-cbd6-45dd-bb8c-8b07dd5b6f28
  lastTimestamp: "2026-12-25T07:13:24Z"
  message: 'Created pod: check-gqvg722f-ct2jz'
  metadata:
    name: check-gqvg722f.18f46dbbd81d0b8b
    namespace: verify-test-vtvcr
    resourceVersion: "12149"
    uid: 894b9fa3-19b2-4300-b429-1804b26ad25f
  reason: SuccessfulCreate
  reportingComponent: job-controller
  reportingInstance: ""
  source:
    component: job-controller
  type: Normal
job:
  metadata:
    name: check-gqvg722f
    namespace: verify-test-vtvcr
    resourceVersion: "12189"
    uid: 5c2573e8-cbd6-45dd-bb8c-8b07dd5b6f28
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
    ready: 1
    startTime: "2026-12-25T07:13:24Z"
    terminating: 0
    uncountedTerminatedPods: {}
lastLines:
- up
pod:
  metadata:
    name: check-gqvg722f-ct2jz
    namespace: verify-test-vtvcr
    resourceVersion: "12415"
    uid: 4ce6c2ae-d466-4600-89c9-8daa12dfb204
  spec:
    containers:
    - command:
      - sh
      - -c
      - head -c 3000000 /dev/zero >/data/file; trap 'exit 0' TERM; echo up; sleep
        600 & wait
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
        name: kube-api-access-qdbnp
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
    - emptyDir:
        sizeLimit: 1Mi
      name: data
    - name: kube-api-access-qdbnp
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
      lastTransitionTime: "2026-12-25T07:13:33Z"
      observedGeneration: 1
      status: "False"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:24Z"
      observedGeneration: 1
      reason: PodCompleted
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:33Z"
      observedGeneration: 1
      reason: PodCompleted
      status: "False"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:33Z"
      observedGeneration: 1
      reason: PodCompleted
      status: "False"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:24Z"
      observedGeneration: 1
      status: "True"
      type: PodScheduled
    containerStatuses:
    - containerID: containerd://3f9853860ffbad9ced4bd5129d1d4c6a23ade33e1b65418f6f814fbefdf0984f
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
          containerID: containerd://3f9853860ffbad9ced4bd5129d1d4c6a23ade33e1b65418f6f814fbefdf0984f
          exitCode: 0
          finishedAt: "2026-12-25T07:13:33Z"
          reason: Completed
          startedAt: "2026-12-25T07:13:25Z"
      volumeMounts:
      - mountPath: /data
        name: data
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-qdbnp
        readOnly: true
        recursiveReadOnly: Disabled
    hostIP: 10.200.0.1
    hostIPs:
    - ip: 10.200.0.1
    observedGeneration: 1
    phase: Succeeded
    podIP: 10.200.1.149
    podIPs:
    - ip: 10.200.1.149
    qosClass: BestEffort
    startTime: "2026-12-25T07:13:24Z"
