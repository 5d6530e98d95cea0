code: run-as-non-root
events:
- action: Binding
  eventTime: "2026-12-25T07:13:14.463300Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: check-ourhynuu-z5dm8
    namespace: verify-test-wkqrn
    resourceVersion: "11907"
    uid: cb01a27e-b609-40ca-9c6a-348c8a3ac84f
  lastTimestamp: null
  message: Successfully assigned verify-test-wkqrn/check-ourhynuu-z5dm8 to verify-test
  metadata:
    name: check-ourhynuu-z5dm8.18f46db971345efd
    namespace: verify-test-wkqrn
    resourceVersion: "11911"
    uid: afc2042f-0d81-48ce-a3de-13b2ee4a0d5c
  reason: Scheduled
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-vm
  source: {}
  type: Normal
- count: 2
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:14Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-ourhynuu-z5dm8
    namespace: verify-test-wkqrn
    resourceVersion: "11908"
    uid: cb01a27e-b609-40ca-9c6a-348c8a3ac84f
  lastTimestamp: "2026-12-25T07:13:15Z"
  message: Container image "busybox:1.35" already present on machine
  metadata:
    name: check-ourhynuu-z5dm8.18f46db98a0b4388
    namespace: verify-test-wkqrn
    resourceVersion: "11919"
    uid: c14f79b3-df1f-4eb3-898b-8df0dbce4ac5
  reason: Pulled
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Normal
- count: 2
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:14Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-ourhynuu-z5dm8
    namespace: verify-test-wkqrn
    resourceVersion: "11908"
    uid: cb01a27e-b609-40ca-9c6a-348c8a3ac84f
  lastTimestamp: "2026-12-25T07:13:15Z"
  message: 'Error: container has runAsNonRoot and image will run as root (pod: "check-ourhynuu-z5dm8_verify-test-wkqrn(cb01a27e-b609-40ca-9c6a-348c8a3ac84f)",
    container: check)'
  metadata:
    name: check-ourhynuu-z5dm8.18f46db98a15ec32
    namespace: verify-test-wkqrn
    resourceVersion: "11921"
    uid: 2ad58b71-c711-4bca-9dfa-4fba1451c81a
  reason: Failed
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Warning
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:14Z"
  involvedObject:
    apiVersion: batch/v1
    kind: Job
    name: check-ourhynuu
    namespace: verify-test-wkqrn
    resourceVersion: "11906"
    uid: ab24296d-6242-47d8-bd44-23e7ddf4954a
  lastTimestamp: "2026-12-25T07:13:14Z"
  message: 'Created pod: check-ourhynuu-z5dm8'
  metadata:
    name: check-ourhynuu.18f46db970e60f2c
    namespace: verify-test-wkqrn
    resourceVersion: "11909"
    uid: fb242590-b5c6-4de8-b9c6-259f2809c1ba
  reason: SuccessfulCreate
  reportingComponent: job-controller
  reportingInstance: ""
  source:
    component: job-controller
  type: Normal
job:
  metadata:
    name: check-ourhynuu
    namespace: verify-test-wkqrn
    resourceVersion: "11910"
    uid: ab24296d-6242-47d8-bd44-23e7ddf4954a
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
    startTime: "2026-12-25T07:13:14Z"
    terminating: 0
    uncountedTerminatedPods: {}
pod:
  metadata:
    name: check-ourhynuu-z5dm8
    namespace: verify-test-wkqrn
    resourceVersion: "11920"
    uid: cb01a27e-b609-40ca-9c6a-348c8a3ac84f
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
        name: kube-api-access-mm5bk
        readOnly: true
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    nodeName: verify-test
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Never
    schedulerName: default-scheduler
    securityContext:
      runAsNonRoot: true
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
    - name: kube-api-access-mm5bk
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
      lastTransitionTime: "2026-12-25T07:13:15Z"
      observedGeneration: 1
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:14Z"
      observedGeneration: 1
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:14Z"
      message: 'containers with unready status: [check]'
      observedGeneration: 1
      reason: ContainersNotReady
      status: "False"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:14Z"
      message: 'containers with unready status: [check]'
      observedGeneration: 1
      reason: ContainersNotReady
      status: "False"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:14Z"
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
          message: 'container has runAsNonRoot and image will run as root (pod: "check-ourhynuu-z5dm8_verify-test-wkqrn(cb01a27e-b609-40ca-9c6a-348c8a3ac84f)",
            container: check)'
          reason: CreateContainerConfigError
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-mm5bk
        readOnly: true
        recursiveReadOnly: Disabled
    hostIP: 10.200.0.1
    hostIPs:
    - ip: 10.200.0.1
    observedGeneration: 1
    phase: Pending
    podIP: 10.200.1.145
    podIPs:
    - ip: 10.200.1.145
    qosClass: BestEffort
    startTime: "2026-12-25T07:13:14Z"
