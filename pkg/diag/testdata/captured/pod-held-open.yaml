code: pod-held-open
events:
- action: Binding
  eventTime: "2026-12-25T07:13:35.736147Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: check-4xg77zbn-rtcfw
    namespace: verify-test-5wq8b
    resourceVersion: "12519"
    uid: ac6631a9-cc9d-4a82-bd40-befe753f170f
  lastTimestamp: null
  message: Successfully assigned verify-test-5wq8b/check-4xg77zbn-rtcfw to verify-test
  metadata:
    name: check-4xg77zbn-rtcfw.18f46dbe652a4ee1
    namespace: verify-test-5wq8b
    resourceVersion: "12524"
    uid: 873de3a5-9a34-4b57-889c-d2ffa63db28d
  reason: Scheduled
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-vm
  source: {}
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:36Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{db}
    kind: Pod
    name: check-4xg77zbn-rtcfw
    namespace: verify-test-5wq8b
    resourceVersion: "12521"
    uid: ac6631a9-cc9d-4a82-bd40-befe753f170f
  lastTimestamp: "2026-12-25T07:13:36Z"
  message: Container image "busybox:1.35" already present on machine
  metadata:
    name: check-4xg77zbn-rtcfw.18f46dbe7f30cba8
    namespace: verify-test-5wq8b
    resourceVersion: "12552"
    uid: 18522558-ddff-4135-bd2f-27d3f11a4bea
  reason: Pulled
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:36Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{db}
    kind: Pod
    name: check-4xg77zbn-rtcfw
    namespace: verify-test-5wq8b
    resourceVersion: "12521"
    uid: ac6631a9-cc9d-4a82-bd40-befe753f170f
  lastTimestamp: "2026-12-25T07:13:36Z"
  message: 'Created container: db'
  metadata:
    name: check-4xg77zbn-rtcfw.18f46dbe7fe375f7
    namespace: verify-test-5wq8b
    resourceVersion: "12553"
    uid: 2310954e-3187-47fd-b466-55ba7952c0ea
  reason: Created
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:36Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{db}
    kind: Pod
    name: check-4xg77zbn-rtcfw
    namespace: verify-test-5wq8b
    resourceVersion: "12521"
    uid: ac6631a9-cc9d-4a82-bd40-befe753f170f
  lastTimestamp: "2026-12-25T07:13:36Z"
  message: Started container db
  metadata:
    name: check-4xg77zbn-rtcfw.18f46dbe84d63516
    namespace: verify-test-5wq8b
    resourceVersion: "12559"
    uid: b6c064f5-220a-4caf-acd4-d3b8fa3796c2
  reason: Started
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:36Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-4xg77zbn-rtcfw
    namespace: verify-test-5wq8b
    resourceVersion: "12521"
    uid: ac6631a9-cc9d-4a82-bd40-befe753f170f
  lastTimestamp: "2026-12-25T07:13:36Z"
  message: Container image "busybox:1.35" already present on machine
  metadata:
    name: check-4xg77zbn-rtcfw.18f46dbe84f411fd
    namespace: verify-test-5wq8b
    resourceVersion: "12560"
    uid: cabdaec2-5a2f-4d54-a26b-7c5947baf03c
  reason: Pulled
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:36Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-4xg77zbn-rtcfw
    namespace: verify-test-5wq8b
    resourceVersion: "12521"
    uid: ac6631a9-cc9d-4a82-bd40-befe753f170f
  lastTimestamp: "2026-12-25T07:13:36Z"
  message: 'Created container: check'
  metadata:
    name: check-4xg77zbn-rtcfw.18f46dbe85e52c05
    namespace: verify-test-5wq8b
    resourceVersion: "12561"
    uid: b720c20e-7c2b-4b84-995a-72f892b37b27
  reason: Created
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:36Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-4xg77zbn-rtcfw
    namespace: verify-test-5wq8b
    resourceVersion: "12521"
    uid: ac6631a9-cc9d-4a82-bd40-befe753f170f
  lastTimestamp: "2026-12-25T07:13:36Z"
  message: Started container check
  metadata:
    name: check-4xg77zbn-rtcfw.18f46dbe8a765927
    namespace: verify-test-5wq8b
    resourceVersion: "12564"
    uid: 18006e06-0210-4723-825e-a9ec9a7bd7f5
  reason: Started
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
    apiVersion: batch/v1
    kind: Job
    name: check-4xg77zbn
    namespace: verify-test-5wq8b
    resourceVersion: "12516"
    uid: 32d66c7a-1286-4d48-a237-a649acb217f6
  lastTimestamp: "2026-12-25T07:13:35Z"
  message: 'Created pod: check-4xg77zbn-rtcfw'
  metadata:
    name: check-4xg77zbn.18f46dbe64d0dabb
    namespace: verify-test-5wq8b
    resourceVersion: "12525"
    uid: 427aeef2-951d-4ebd-bc99-f2845c5d81e0
  reason: SuccessfulCreate
  reportingComponent: job-controller
  reportingInstance: ""
  source:
    component: job-controller
  type: Normal
job:
  metadata:
    name: check-4xg77zbn
    namespace: verify-test-5wq8b
    resourceVersion: "12523"
    uid: 32d66c7a-1286-4d48-a237-a649acb217f6
  spec:
    backoffLimit: 1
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
    startTime: "2026-12-25T07:13:35Z"
    terminating: 0
    uncountedTerminatedPods: {}
pod:
  metadata:
    name: check-4xg77zbn-rtcfw
    namespace: verify-test-5wq8b
    resourceVersion: "12565"
    uid: ac6631a9-cc9d-4a82-bd40-befe753f170f
  spec:
    containers:
    - command:
      - sleep
      - "600"
      image: busybox:1.35
      imagePullPolicy: IfNotPresent
      name: db
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-7kks2
        readOnly: true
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
        name: kube-api-access-7kks2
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
    - name: kube-api-access-7kks2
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
      lastTransitionTime: "2026-12-25T07:13:35Z"
      observedGeneration: 1
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:35Z"
      message: 'containers with unready status: [check]'
      observedGeneration: 1
      reason: ContainersNotReady
      status: "False"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:35Z"
      message: 'containers with unready status: [check]'
      observedGeneration: 1
      reason: ContainersNotReady
      status: "False"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:35Z"
      observedGeneration: 1
      status: "True"
      type: PodScheduled
    containerStatuses:
    - containerID: containerd://8f5af9a8504e193d6496e61f343f9b4a11a3184a33712db57b7f83c7801552ad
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
          containerID: containerd://8f5af9a8504e193d6496e61f343f9b4a11a3184a33712db57b7f83c7801552ad
          exitCode: 0
          finishedAt: "2026-12-25T07:13:36Z"
          reason: Completed
          startedAt: "2026-12-25T07:13:36Z"
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-7kks2
        readOnly: true
        recursiveReadOnly: Disabled
    - containerID: containerd://007c1fff8dadc73cdbb74fadd7c65e2d1f9a0a678129bdf47a6c90036f661672
      image: 127.0.0.1:34631/library/busybox:1.35
      imageID: 127.0.0.1:34631/library/busybox@sha256:a53229e79ee8973a47086410a08c0f0ba5534b37522193ca8daa40bef7493460
      lastState: {}
      name: db
      ready: true
      resources: {}
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-25T07:13:36Z"
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-7kks2
        readOnly: true
        recursiveReadOnly: Disabled
    hostIP: 10.200.0.1
    hostIPs:
    - ip: 10.200.0.1
    observedGeneration: 1
    phase: Running
    podIP: 10.200.1.156
    podIPs:
    - ip: 10.200.1.156
    qosClass: BestEffort
    startTime: "2026-12-25T07:13:35Z"
