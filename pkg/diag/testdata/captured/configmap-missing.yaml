code: configmap-missing
events:
- action: Binding
  eventTime: "2026-12-25T07:13:30.781696Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: check-5jkyflp2-5cd4j
    namespace: verify-test-zkrqz
    resourceVersion: "12321"
    uid: 5354f412-4498-4557-a353-c3d8f583f8e0
  lastTimestamp: null
  message: Successfully assigned verify-test-zkrqz/check-5jkyflp2-5cd4j to verify-test
  metadata:
    name: check-5jkyflp2-5cd4j.18f46dbd3ddb700e
    namespace: verify-test-zkrqz
    resourceVersion: "12325"
    uid: 144fdec1-061b-4b55-ad79-0a782a83a14d
  reason: Scheduled
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-vm
  source: {}
  type: Normal
- count: 2
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:31Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-5jkyflp2-5cd4j
    namespace: verify-test-zkrqz
    resourceVersion: "12322"
    uid: 5354f412-4498-4557-a353-c3d8f583f8e0
  lastTimestamp: "2026-12-25T07:13:31Z"
  message: Container image "busybox:1.35" already present on machine
  metadata:
    name: check-5jkyflp2-5cd4j.18f46dbd58a970e8
    namespace: verify-test-zkrqz
    resourceVersion: "12345"
    uid: 986d536e-3aa8-4697-8025-037938ce85dc
  reason: Pulled
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Normal
- count: 2
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:31Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-5jkyflp2-5cd4j
    namespace: verify-test-zkrqz
    resourceVersion: "12322"
    uid: 5354f412-4498-4557-a353-c3d8f583f8e0
  lastTimestamp: "2026-12-25T07:13:31Z"
  message: 'Error: configmap "flags" not found'
  metadata:
    name: check-5jkyflp2-5cd4j.18f46dbd58ab48bb
    namespace: verify-test-zkrqz
    resourceVersion: "12349"
    uid: 266a194a-bd5c-460c-887a-ce77889fffe0
  reason: Failed
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Warning
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:30Z"
  involvedObject:
    apiVersion: batch/v1
    kind: Job
    name: check-5jkyflp2
    namespace: verify-test-zkrqz
    resourceVersion: "12320"
    uid: cfef63a0-925b-47c9-809f-2f9b1b80a104
  lastTimestamp: "2026-12-25T07:13:30Z"
  message: 'Created pod: check-5jkyflp2-5cd4j'
  metadata:
    name: check-5jkyflp2.18f46dbd3d33d004
    namespace: verify-test-zkrqz
    resourceVersion: "12324"
    uid: e538f1d8-176d-4848-8e8b-13979d1c5321
  reason: SuccessfulCreate
  reportingComponent: job-controller
  reportingInstance: ""
  source:
    component: job-controller
  type: Normal
job:
  metadata:
    name: check-5jkyflp2
    namespace: verify-test-zkrqz
    resourceVersion: "12323"
    uid: cfef63a0-925b-47c9-809f-2f9b1b80a104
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
    startTime: "2026-12-25T07:13:30Z"
    terminating: 0
    uncountedTerminatedPods: {}
pod:
  metadata:
    name: check-5jkyflp2-5cd4j
    namespace: verify-test-zkrqz
    resourceVersion: "12351"
    uid: 5354f412-4498-4557-a353-c3d8f583f8e0
  spec:
    containers:
    - command:
      - sh
      - -c
      - "true"
      envFrom:
      - configMapRef:
          name: flags
      image: busybox:1.35
      imagePullPolicy: IfNotPresent
      name: check
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-sqd5s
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
    - name: kube-api-access-sqd5s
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
      lastTransitionTime: "2026-12-25T07:13:31Z"
      observedGeneration: 1
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:30Z"
      observedGeneration: 1
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:30Z"
      message: 'containers with unready status: [check]'
      observedGeneration: 1
      reason: ContainersNotReady
      status: "False"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:30Z"
      message: 'containers with unready status: [check]'
      observedGeneration: 1
      reason: ContainersNotReady
      status: "False"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:30Z"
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
          message: configmap "flags" not found
          reason: CreateContainerConfigError
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-sqd5s
        readOnly: true
        recursiveReadOnly: Disabled
    hostIP: 10.200.0.1
    hostIPs:
    - ip: 10.200.0.1
    observedGeneration: 1
    phase: Pending
    podIP: 10.200.1.151
    podIPs:
    - ip: 10.200.1.151
    qosClass: BestEffort
    startTime: "2026-12-25T07:13:30Z"
