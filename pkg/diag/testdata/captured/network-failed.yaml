code: network-failed
events:
- action: Binding
  eventTime: "2026-12-25T07:13:18.631542Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: check-hxfvcebc-27m4x
    namespace: verify-test-z92bb
    resourceVersion: "11980"
    uid: be3d8f38-5ee6-4293-934a-c935ae750c41
  lastTimestamp: null
  message: Successfully assigned verify-test-z92bb/check-hxfvcebc-27m4x to verify-test
  metadata:
    name: check-hxfvcebc-27m4x.18f46dba69a6bca7
    namespace: verify-test-z92bb
    resourceVersion: "11984"
    uid: 643ef27a-c71d-4be9-b4b9-cb3fc8b1c434
  reason: Scheduled
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-vm
  source: {}
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:18Z"
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: check-hxfvcebc-27m4x
    namespace: verify-test-z92bb
    resourceVersion: "11983"
    uid: be3d8f38-5ee6-4293-934a-c935ae750c41
  lastTimestamp: "2026-12-25T07:13:18Z"
  message: 'Failed to create pod sandbox: rpc error: code = Unknown desc = failed
    to setup network for sandbox "d43d2f59a1df30ba8d195af2bc94b14eae32b6276b54ea35940c003c5cb5434a":
    get cni namespace options: reading pod bandwidth annotations: resource is unreasonably
    small (< 1kbit)'
  metadata:
    name: check-hxfvcebc-27m4x.18f46dba7c795732
    namespace: verify-test-z92bb
    resourceVersion: "11986"
    uid: caca6827-06e9-4e70-9c6e-2777426c4fe7
  reason: FailedCreatePodSandBox
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Warning
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:19Z"
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: check-hxfvcebc-27m4x
    namespace: verify-test-z92bb
    resourceVersion: "11983"
    uid: be3d8f38-5ee6-4293-934a-c935ae750c41
  lastTimestamp: "2026-12-25T07:13:19Z"
  message: Pod sandbox changed, it will be killed and re-created.
  metadata:
    name: check-hxfvcebc-27m4x.18f46dba934d506d
    namespace: verify-test-z92bb
    resourceVersion: "11988"
    uid: c50fa26c-8bb1-4571-8942-044cbd9fc47a
  reason: SandboxChanged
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
    apiVersion: batch/v1
    kind: Job
    name: check-hxfvcebc
    namespace: verify-test-z92bb
    resourceVersion: "11979"
    uid: 18710e9f-6b2a-412a-a23b-c79dd51b7eae
  lastTimestamp: "2026-12-25T07:13:18Z"
  message: 'Created pod: check-hxfvcebc-27m4x'
  metadata:
    name: check-hxfvcebc.18f46dba6928fc92
    namespace: verify-test-z92bb
    resourceVersion: "11982"
    uid: cc4f2b26-c4dc-4cb5-aeee-685b91796cf3
  reason: SuccessfulCreate
  reportingComponent: job-controller
  reportingInstance: ""
  source:
    component: job-controller
  type: Normal
job:
  metadata:
    name: check-hxfvcebc
    namespace: verify-test-z92bb
    resourceVersion: "11981"
    uid: 18710e9f-6b2a-412a-a23b-c79dd51b7eae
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
    startTime: "2026-12-25T07:13:18Z"
    terminating: 0
    uncountedTerminatedPods: {}
pod:
  metadata:
    name: check-hxfvcebc-27m4x
    namespace: verify-test-z92bb
    resourceVersion: "11985"
    uid: be3d8f38-5ee6-4293-934a-c935ae750c41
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
        name: kube-api-access-txcw9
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
    - name: kube-api-access-txcw9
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
      lastTransitionTime: "2026-12-25T07:13:18Z"
      observedGeneration: 1
      status: "False"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:18Z"
      observedGeneration: 1
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:18Z"
      message: 'containers with unready status: [check]'
      observedGeneration: 1
      reason: ContainersNotReady
      status: "False"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:18Z"
      message: 'containers with unready status: [check]'
      observedGeneration: 1
      reason: ContainersNotReady
      status: "False"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:18Z"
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
          reason: ContainerCreating
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-txcw9
        readOnly: true
        recursiveReadOnly: Disabled
    hostIP: 10.200.0.1
    hostIPs:
    - ip: 10.200.0.1
    observedGeneration: 1
    phase: Pending
    qosClass: BestEffort
    startTime: "2026-12-25T07:13:18Z"
