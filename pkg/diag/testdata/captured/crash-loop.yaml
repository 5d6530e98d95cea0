code: crash-loop
events:
- action: Binding
  eventTime: "2026-12-25T07:13:16.510494Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: check-wjf6pkb6-dqw7c
    namespace: verify-test-cx8qq
    resourceVersion: "11947"
    uid: e8a0e2da-680b-4152-ac4e-9588b62edaf5
  lastTimestamp: null
  message: Successfully assigned verify-test-cx8qq/check-wjf6pkb6-dqw7c to verify-test
  metadata:
    name: check-wjf6pkb6-dqw7c.18f46db9eb3a13bf
    namespace: verify-test-cx8qq
    resourceVersion: "11951"
    uid: 6c9e0e77-25bc-447a-af35-73a5bb37b90c
  reason: Scheduled
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-vm
  source: {}
  type: Normal
- count: 2
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:16Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.initContainers{db}
    kind: Pod
    name: check-wjf6pkb6-dqw7c
    namespace: verify-test-cx8qq
    resourceVersion: "11948"
    uid: e8a0e2da-680b-4152-ac4e-9588b62edaf5
  lastTimestamp: "2026-12-25T07:13:17Z"
  message: Container image "busybox:1.35" already present on machine
  metadata:
    name: check-wjf6pkb6-dqw7c.18f46dba03cf6943
    namespace: verify-test-cx8qq
    resourceVersion: "11960"
    uid: 00792024-1128-46e7-add1-9491222549e9
  reason: Pulled
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Normal
- count: 2
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:16Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.initContainers{db}
    kind: Pod
    name: check-wjf6pkb6-dqw7c
    namespace: verify-test-cx8qq
    resourceVersion: "11948"
    uid: e8a0e2da-680b-4152-ac4e-9588b62edaf5
  lastTimestamp: "2026-12-25T07:13:17Z"
  message: 'Created container: db'
  metadata:
    name: check-wjf6pkb6-dqw7c.18f46dba0485084c
    namespace: verify-test-cx8qq
    resourceVersion: "11963"
    uid: 68cf4fcb-faae-4e6c-9a79-1131cee2405f
  reason: Created
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Normal
- count: 2
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:16Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.initContainers{db}
    kind: Pod
    name: check-wjf6pkb6-dqw7c
    namespace: verify-test-cx8qq
    resourceVersion: "11948"
    uid: e8a0e2da-680b-4152-ac4e-9588b62edaf5
  lastTimestamp: "2026-12-25T07:13:17Z"
  message: Started container db
  metadata:
    name: check-wjf6pkb6-dqw7c.18f46dba084e62bc
    namespace: verify-test-cx8qq
    resourceVersion: "11966"
    uid: bfe7f11c-f006-45fb-b768-9b9988da3d88
  reason: Started
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:18Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.initContainers{db}
    kind: Pod
    name: check-wjf6pkb6-dqw7c
    namespace: verify-test-cx8qq
    resourceVersion: "11948"
    uid: e8a0e2da-680b-4152-ac4e-9588b62edaf5
  lastTimestamp: "2026-12-25T07:13:18Z"
  message: Back-off restarting failed container db in pod check-wjf6pkb6-dqw7c_verify-test-cx8qq(e8a0e2da-680b-4152-ac4e-9588b62edaf5)
  metadata:
    name: check-wjf6pkb6-dqw7c.18f46dba57ed1d10
    namespace: verify-test-cx8qq
    resourceVersion: "11973"
    uid: ec704720-025a-48e5-af0e-928c5458792e
  reason: BackOff
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Warning
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:16Z"
  involvedObject:
    apiVersion: batch/v1
    kind: Job
    name: check-wjf6pkb6
    namespace: verify-test-cx8qq
    resourceVersion: "11946"
    uid: dc8b98b1-1ef5-4b3c-9cc1-8ffb5e00085b
  lastTimestamp: "2026-12-25T07:13:16Z"
  message: 'Created pod: check-wjf6pkb6-dqw7c'
  metadata:
    name: check-wjf6pkb6.18f46db9eb1fe6eb
    namespace: verify-test-cx8qq
    resourceVersion: "11949"
    uid: 5af531b8-7bba-4b6b-8233-9d24749b23d8
  reason: SuccessfulCreate
  reportingComponent: job-controller
  reportingInstance: ""
  source:
    component: job-controller
  type: Normal
job:
  metadata:
    name: check-wjf6pkb6
    namespace: verify-test-cx8qq
    resourceVersion: "11950"
    uid: dc8b98b1-1ef5-4b3c-9cc1-8ffb5e00085b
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
    startTime: "2026-12-25T07:13:16Z"
    terminating: 0
    uncountedTerminatedPods: {}
pod:
  metadata:
    name: check-wjf6pkb6-dqw7c
    namespace: verify-test-cx8qq
    resourceVersion: "11972"
    uid: e8a0e2da-680b-4152-ac4e-9588b62edaf5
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
        name: kube-api-access-vflzs
        readOnly: true
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    initContainers:
    - command:
      - sh
      - -c
      - echo disk full; exit 2
      image: busybox:1.35
      imagePullPolicy: IfNotPresent
      name: db
      resources: {}
      restartPolicy: Always
      startupProbe:
        exec:
          command:
          - "false"
        failureThreshold: 3
        periodSeconds: 10
        successThreshold: 1
        timeoutSeconds: 1
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-vflzs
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
    - name: kube-api-access-vflzs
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
      lastTransitionTime: "2026-12-25T07:13:17Z"
      observedGeneration: 1
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:16Z"
      message: 'containers with incomplete status: [db]'
      observedGeneration: 1
      reason: ContainersNotInitialized
      status: "False"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:16Z"
      message: 'containers with unready status: [db check]'
      observedGeneration: 1
      reason: ContainersNotReady
      status: "False"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:16Z"
      message: 'containers with unready status: [db check]'
      observedGeneration: 1
      reason: ContainersNotReady
      status: "False"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:16Z"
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
        name: kube-api-access-vflzs
        readOnly: true
        recursiveReadOnly: Disabled
    hostIP: 10.200.0.1
    hostIPs:
    - ip: 10.200.0.1
    initContainerStatuses:
    - containerID: containerd://bf1734e8ddd11f740b948b4cc9ffdcc8d32136a4fe3a8be0660d374e9f2f0703
      image: 127.0.0.1:34631/library/busybox:1.35
      imageID: 127.0.0.1:34631/library/busybox@sha256:a53229e79ee8973a47086410a08c0f0ba5534b37522193ca8daa40bef7493460
      lastState:
        terminated:
          containerID: containerd://ab7a464c883c94149baaf426dd6517939cef37b99e602e6c62ca3136492ddb58
          exitCode: 2
          finishedAt: "2026-12-25T07:13:16Z"
          reason: Error
          startedAt: "2026-12-25T07:13:16Z"
      name: db
      ready: false
      resources: {}
      restartCount: 1
      started: false
      state:
        terminated:
          containerID: containerd://bf1734e8ddd11f740b948b4cc9ffdcc8d32136a4fe3a8be0660d374e9f2f0703
          exitCode: 2
          finishedAt: "2026-12-25T07:13:17Z"
          reason: Error
          startedAt: "2026-12-25T07:13:17Z"
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-vflzs
        readOnly: true
        recursiveReadOnly: Disabled
    observedGeneration: 1
    phase: Pending
    podIP: 10.200.1.146
    podIPs:
    - ip: 10.200.1.146
    qosClass: BestEffort
    startTime: "2026-12-25T07:13:16Z"
