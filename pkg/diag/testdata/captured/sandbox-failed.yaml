code: sandbox-failed
events:
- action: Binding
  eventTime: "2026-12-25T07:13:35.933236Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: check-3dofla3v-tgpds
    namespace: verify-test-bll9t
    resourceVersion: "12537"
    uid: af57644c-4ca1-4b3a-9f1c-d0689b3b227c
  lastTimestamp: null
  message: Successfully assigned verify-test-bll9t/check-3dofla3v-tgpds to verify-test
  metadata:
    name: check-3dofla3v-tgpds.18f46dbe70e995d2
    namespace: verify-test-bll9t
    resourceVersion: "12541"
    uid: e6fb9b88-6e04-41b4-9595-fb5b11dc8afd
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
    kind: Pod
    name: check-3dofla3v-tgpds
    namespace: verify-test-bll9t
    resourceVersion: "12539"
    uid: af57644c-4ca1-4b3a-9f1c-d0689b3b227c
  lastTimestamp: "2026-12-25T07:13:36Z"
  message: 'Failed to create pod sandbox: rpc error: code = Unknown desc = failed
    to get sandbox runtime: no runtime for "absent" is configured'
  metadata:
    name: check-3dofla3v-tgpds.18f46dbe8380efc3
    namespace: verify-test-bll9t
    resourceVersion: "12558"
    uid: 83d9efaf-6a11-4cd6-ac2a-da5ce7dfe97b
  reason: FailedCreatePodSandBox
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Warning
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:35Z"
  involvedObject:
    apiVersion: batch/v1
    kind: Job
    name: check-3dofla3v
    namespace: verify-test-bll9t
    resourceVersion: "12536"
    uid: c8860b93-b94d-4c8f-8745-70edbd5431d6
  lastTimestamp: "2026-12-25T07:13:35Z"
  message: 'Created pod: check-3dofla3v-tgpds'
  metadata:
    name: check-3dofla3v.18f46dbe70a7261c
    namespace: verify-test-bll9t
    resourceVersion: "12540"
    uid: 9e1d54eb-5221-4630-95fc-7f47e55baea5
  reason: SuccessfulCreate
  reportingComponent: job-controller
  reportingInstance: ""
  source:
    component: job-controller
  type: Normal
job:
  metadata:
    name: check-3dofla3v
    namespace: verify-test-bll9t
    resourceVersion: "12538"
    uid: c8860b93-b94d-4c8f-8745-70edbd5431d6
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
    startTime: "2026-12-25T07:13:35Z"
    terminating: 0
    uncountedTerminatedPods: {}
pod:
  metadata:
    name: check-3dofla3v-tgpds
    namespace: verify-test-bll9t
    resourceVersion: "12542"
    uid: af57644c-4ca1-4b3a-9f1c-d0689b3b227c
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
        name: kube-api-access-f7cfr
        readOnly: true
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    nodeName: verify-test
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Never
    runtimeClassName: verify-test-bll9t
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
    - name: kube-api-access-f7cfr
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
      status: "False"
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
        name: kube-api-access-f7cfr
        readOnly: true
        recursiveReadOnly: Disabled
    hostIP: 10.200.0.1
    hostIPs:
    - ip: 10.200.0.1
    observedGeneration: 1
    phase: Pending
    qosClass: BestEffort
    startTime: "2026-12-25T07:13:35Z"
