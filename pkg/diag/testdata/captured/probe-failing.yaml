code: probe-failing
events:
- action: Binding
  eventTime: "2026-12-25T07:13:10.892170Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: check-rswxpjt3-wvdfz
    namespace: verify-test-rklk2
    resourceVersion: "11816"
    uid: 02f38292-943d-4b76-a09d-ad9cdccac88c
  lastTimestamp: null
  message: Successfully assigned verify-test-rklk2/check-rswxpjt3-wvdfz to verify-test
  metadata:
    name: check-rswxpjt3-wvdfz.18f46db89c594624
    namespace: verify-test-rklk2
    resourceVersion: "11820"
    uid: 4e94b1ed-6d91-4205-9a9d-d53749269f46
  reason: Scheduled
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-vm
  source: {}
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:11Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.initContainers{db}
    kind: Pod
    name: check-rswxpjt3-wvdfz
    namespace: verify-test-rklk2
    resourceVersion: "11818"
    uid: 02f38292-943d-4b76-a09d-ad9cdccac88c
  lastTimestamp: "2026-12-25T07:13:11Z"
  message: Container image "busybox:1.35" already present on machine
  metadata:
    name: check-rswxpjt3-wvdfz.18f46db8b8580d6f
    namespace: verify-test-rklk2
    resourceVersion: "11839"
    uid: ac06d460-d48a-4ec8-b0c7-8bcbf9b963c6
  reason: Pulled
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:11Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.initContainers{db}
    kind: Pod
    name: check-rswxpjt3-wvdfz
    namespace: verify-test-rklk2
    resourceVersion: "11818"
    uid: 02f38292-943d-4b76-a09d-ad9cdccac88c
  lastTimestamp: "2026-12-25T07:13:11Z"
  message: 'Created container: db'
  metadata:
    name: check-rswxpjt3-wvdfz.18f46db8b92bdced
    namespace: verify-test-rklk2
    resourceVersion: "11840"
    uid: c69718dd-e35b-4c11-ab31-0823ffa5a545
  reason: Created
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:11Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.initContainers{db}
    kind: Pod
    name: check-rswxpjt3-wvdfz
    namespace: verify-test-rklk2
    resourceVersion: "11818"
    uid: 02f38292-943d-4b76-a09d-ad9cdccac88c
  lastTimestamp: "2026-12-25T07:13:11Z"
  message: Started container db
  metadata:
    name: check-rswxpjt3-wvdfz.18f46db8bc9d692d
    namespace: verify-test-rklk2
    resourceVersion: "11841"
    uid: ad999dac-3447-439a-81bc-fcc610861652
  reason: Started
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Normal
- count: 4
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:13Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.initContainers{db}
    kind: Pod
    name: check-rswxpjt3-wvdfz
    namespace: verify-test-rklk2
    resourceVersion: "11818"
    uid: 02f38292-943d-4b76-a09d-ad9cdccac88c
  lastTimestamp: "2026-12-25T07:13:16Z"
  message: 'Startup probe failed: dial tcp 10.200.1.143:5432: connect: connection
    refused'
  metadata:
    name: check-rswxpjt3-wvdfz.18f46db92652760b
    namespace: verify-test-rklk2
    resourceVersion: "11934"
    uid: aa74c9ff-0adc-48db-a19a-74427989c721
  reason: Unhealthy
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Warning
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:10Z"
  involvedObject:
    apiVersion: batch/v1
    kind: Job
    name: check-rswxpjt3
    namespace: verify-test-rklk2
    resourceVersion: "11815"
    uid: 4c2c7de4-b38c-4e68-99cb-8127102a175e
  lastTimestamp: "2026-12-25T07:13:10Z"
  message: 'Created pod: check-rswxpjt3-wvdfz'
  metadata:
    name: check-rswxpjt3.18f46db89c18dcbf
    namespace: verify-test-rklk2
    resourceVersion: "11819"
    uid: 7b413d4c-4446-4e9d-8f44-cee1e0c0df0e
  reason: SuccessfulCreate
  reportingComponent: job-controller
  reportingInstance: ""
  source:
    component: job-controller
  type: Normal
job:
  metadata:
    name: check-rswxpjt3
    namespace: verify-test-rklk2
    resourceVersion: "11817"
    uid: 4c2c7de4-b38c-4e68-99cb-8127102a175e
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
    startTime: "2026-12-25T07:13:10Z"
    terminating: 0
    uncountedTerminatedPods: {}
pod:
  metadata:
    name: check-rswxpjt3-wvdfz
    namespace: verify-test-rklk2
    resourceVersion: "11857"
    uid: 02f38292-943d-4b76-a09d-ad9cdccac88c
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
        name: kube-api-access-8lnb9
        readOnly: true
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    initContainers:
    - command:
      - sleep
      - "600"
      image: busybox:1.35
      imagePullPolicy: IfNotPresent
      name: db
      resources: {}
      restartPolicy: Always
      startupProbe:
        failureThreshold: 600
        periodSeconds: 1
        successThreshold: 1
        tcpSocket:
          port: 5432
        timeoutSeconds: 1
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-8lnb9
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
    - name: kube-api-access-8lnb9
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
      lastTransitionTime: "2026-12-25T07:13:12Z"
      observedGeneration: 1
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:10Z"
      message: 'containers with incomplete status: [db]'
      observedGeneration: 1
      reason: ContainersNotInitialized
      status: "False"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:10Z"
      message: 'containers with unready status: [db check]'
      observedGeneration: 1
      reason: ContainersNotReady
      status: "False"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:10Z"
      message: 'containers with unready status: [db check]'
      observedGeneration: 1
      reason: ContainersNotReady
      status: "False"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:10Z"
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
        name: kube-api-access-8lnb9
        readOnly: true
        recursiveReadOnly: Disabled
    hostIP: 10.200.0.1
    hostIPs:
    - ip: 10.200.0.1
    initContainerStatuses:
    - containerID: containerd://81a2019a03b9a81ca9f4d0c83302c2b44aabe4082afad433081ca4ad5eb97386
      image: 127.0.0.1:34631/library/busybox:1.35
      imageID: 127.0.0.1:34631/library/busybox@sha256:a53229e79ee8973a47086410a08c0f0ba5534b37522193ca8daa40bef7493460
      lastState: {}
      name: db
      ready: false
      resources: {}
      restartCount: 0
      started: false
      state:
        running:
          startedAt: "2026-12-25T07:13:11Z"
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-8lnb9
        readOnly: true
        recursiveReadOnly: Disabled
    observedGeneration: 1
    phase: Pending
    podIP: 10.200.1.143
    podIPs:
    - ip: 10.200.1.143
    qosClass: BestEffort
    startTime: "2026-12-25T07:13:10Z"
