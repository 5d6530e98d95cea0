code: init-failed
events:
- action: Binding
  eventTime: "2026-12-25T07:13:34.821395Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: check-yaby2hqx-8ccnq
    namespace: verify-test-npn5g
    resourceVersion: "12472"
    uid: 257c5766-40ad-4cbd-9a65-48cdc8077318
  lastTimestamp: null
  message: Successfully assigned verify-test-npn5g/check-yaby2hqx-8ccnq to verify-test
  metadata:
    name: check-yaby2hqx-8ccnq.18f46dbe2ea44ffa
    namespace: verify-test-npn5g
    resourceVersion: "12476"
    uid: bf9cabeb-aa43-4038-8148-2ef0dbca6c7a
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
    fieldPath: spec.initContainers{migrate}
    kind: Pod
    name: check-yaby2hqx-8ccnq
    namespace: verify-test-npn5g
    resourceVersion: "12474"
    uid: 257c5766-40ad-4cbd-9a65-48cdc8077318
  lastTimestamp: "2026-12-25T07:13:35Z"
  message: Container image "busybox:1.35" already present on machine
  metadata:
    name: check-yaby2hqx-8ccnq.18f46dbe49cdc33b
    namespace: verify-test-npn5g
    resourceVersion: "12493"
    uid: ecb712a0-3dca-48ca-81ac-afa9af79e715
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
    fieldPath: spec.initContainers{migrate}
    kind: Pod
    name: check-yaby2hqx-8ccnq
    namespace: verify-test-npn5g
    resourceVersion: "12474"
    uid: 257c5766-40ad-4cbd-9a65-48cdc8077318
  lastTimestamp: "2026-12-25T07:13:35Z"
  message: 'Created container: migrate'
  metadata:
    name: check-yaby2hqx-8ccnq.18f46dbe4ac00a0f
    namespace: verify-test-npn5g
    resourceVersion: "12494"
    uid: ba646e28-b34a-486c-8800-a4b77f1593a6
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
    fieldPath: spec.initContainers{migrate}
    kind: Pod
    name: check-yaby2hqx-8ccnq
    namespace: verify-test-npn5g
    resourceVersion: "12474"
    uid: 257c5766-40ad-4cbd-9a65-48cdc8077318
  lastTimestamp: "2026-12-25T07:13:35Z"
  message: Started container migrate
  metadata:
    name: check-yaby2hqx-8ccnq.18f46dbe4fe4e196
    namespace: verify-test-npn5g
    resourceVersion: "12495"
    uid: effbd754-8035-4b27-a9a0-b2eb0d0a72ad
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
    name: check-yaby2hqx
    namespace: verify-test-npn5g
    resourceVersion: "12471"
    uid: 1e1cd6d5-6dd8-445f-8f91-4d6ff543bed6
  lastTimestamp: "2026-12-25T07:13:34Z"
  message: 'Created pod: check-yaby2hqx-8ccnq'
  metadata:
    name: check-yaby2hqx.18f46dbe2e285cd6
    namespace: verify-test-npn5g
    resourceVersion: "12473"
    uid: 91e1771e-7ef0-40d2-b187-e6dc7fea9caa
  reason: SuccessfulCreate
  reportingComponent: job-controller
  reportingInstance: ""
  source:
    component: job-controller
  type: Normal
job:
  metadata:
    name: check-yaby2hqx
    namespace: verify-test-npn5g
    resourceVersion: "12475"
    uid: 1e1cd6d5-6dd8-445f-8f91-4d6ff543bed6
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
pod:
  metadata:
    name: check-yaby2hqx-8ccnq
    namespace: verify-test-npn5g
    resourceVersion: "12499"
    uid: 257c5766-40ad-4cbd-9a65-48cdc8077318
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
        name: kube-api-access-t75nv
        readOnly: true
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    initContainers:
    - command:
      - sh
      - -c
      - echo no such table; exit 4
      image: busybox:1.35
      imagePullPolicy: IfNotPresent
      name: migrate
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-t75nv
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
    - name: kube-api-access-t75nv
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
      lastTransitionTime: "2026-12-25T07:13:35Z"
      observedGeneration: 1
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:34Z"
      message: 'containers with incomplete status: [migrate]'
      observedGeneration: 1
      reason: ContainersNotInitialized
      status: "False"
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
        name: kube-api-access-t75nv
        readOnly: true
        recursiveReadOnly: Disabled
    hostIP: 10.200.0.1
    hostIPs:
    - ip: 10.200.0.1
    initContainerStatuses:
    - containerID: containerd://27cc9c101e8b6c7fe5c497688d5152cd8f23ccabe4f7bcff4b459d6a552b9a58
      image: 127.0.0.1:34631/library/busybox:1.35
      imageID: 127.0.0.1:34631/library/busybox@sha256:a53229e79ee8973a47086410a08c0f0ba5534b37522193ca8daa40bef7493460
      lastState: {}
      name: migrate
      ready: false
      resources: {}
      restartCount: 0
      started: false
      state:
        terminated:
          containerID: containerd://27cc9c101e8b6c7fe5c497688d5152cd8f23ccabe4f7bcff4b459d6a552b9a58
          exitCode: 4
          finishedAt: "2026-12-25T07:13:35Z"
          reason: Error
          startedAt: "2026-12-25T07:13:35Z"
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-t75nv
        readOnly: true
        recursiveReadOnly: Disabled
    observedGeneration: 1
    phase: Pending
    podIP: 10.200.1.154
    podIPs:
    - ip: 10.200.1.154
    qosClass: BestEffort
    startTime: "2026-12-25T07:13:34Z"
