code: mount-failed
events:
- action: Binding
  eventTime: "2026-12-25T07:13:07.293025Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: check-5cdmayrh-pkkcl
    namespace: verify-test-4dfmm
    resourceVersion: "11724"
    uid: a633c02f-0078-45b8-9cc7-0d02b373e350
  lastTimestamp: null
  message: Successfully assigned verify-test-4dfmm/check-5cdmayrh-pkkcl to verify-test
  metadata:
    name: check-5cdmayrh-pkkcl.18f46db7c5d2a9fe
    namespace: verify-test-4dfmm
    resourceVersion: "11728"
    uid: 1392b0f3-998a-4806-9462-ab279155d349
  reason: Scheduled
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-vm
  source: {}
  type: Normal
- count: 3
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:07Z"
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: check-5cdmayrh-pkkcl
    namespace: verify-test-4dfmm
    resourceVersion: "11725"
    uid: a633c02f-0078-45b8-9cc7-0d02b373e350
  lastTimestamp: "2026-12-25T07:13:09Z"
  message: 'MountVolume.SetUp failed for volume "data" : hostPath type check failed:
    /no/such/folder is not a directory'
  metadata:
    name: check-5cdmayrh-pkkcl.18f46db7d741cd69
    namespace: verify-test-4dfmm
    resourceVersion: "11782"
    uid: 138e0245-9a4e-4cf2-b658-9b30661bc117
  reason: FailedMount
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Warning
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:07Z"
  involvedObject:
    apiVersion: batch/v1
    kind: Job
    name: check-5cdmayrh
    namespace: verify-test-4dfmm
    resourceVersion: "11722"
    uid: 6cec6508-b58a-4fd5-9a71-a3d995adfa79
  lastTimestamp: "2026-12-25T07:13:07Z"
  message: 'Created pod: check-5cdmayrh-pkkcl'
  metadata:
    name: check-5cdmayrh.18f46db7c5384cab
    namespace: verify-test-4dfmm
    resourceVersion: "11727"
    uid: 7ecbd884-986f-419d-b858-ae397d3972f6
  reason: SuccessfulCreate
  reportingComponent: job-controller
  reportingInstance: ""
  source:
    component: job-controller
  type: Normal
job:
  metadata:
    name: check-5cdmayrh
    namespace: verify-test-4dfmm
    resourceVersion: "11726"
    uid: 6cec6508-b58a-4fd5-9a71-a3d995adfa79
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
pod:
  metadata:
    name: check-5cdmayrh-pkkcl
    namespace: verify-test-4dfmm
    resourceVersion: "11729"
    uid: a633c02f-0078-45b8-9cc7-0d02b373e350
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
      - mountPath: /data
        name: data
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-8zs2z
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
    - hostPath:
        path: /no/such/folder
        type: Directory
      name: data
    - name: kube-api-access-8zs2z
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
      lastTransitionTime: "2026-12-25T07:13:07Z"
      observedGeneration: 1
      status: "False"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:07Z"
      observedGeneration: 1
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:07Z"
      message: 'containers with unready status: [check]'
      observedGeneration: 1
      reason: ContainersNotReady
      status: "False"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:07Z"
      message: 'containers with unready status: [check]'
      observedGeneration: 1
      reason: ContainersNotReady
      status: "False"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:07Z"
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
      - mountPath: /data
        name: data
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-8zs2z
        readOnly: true
        recursiveReadOnly: Disabled
    hostIP: 10.200.0.1
    hostIPs:
    - ip: 10.200.0.1
    observedGeneration: 1
    phase: Pending
    qosClass: BestEffort
    startTime: "2026-12-25T07:13:07Z"
