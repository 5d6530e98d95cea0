code: secret-missing
events:
- action: Binding
  eventTime: "2026-12-25T07:13:21.649462Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: check-dk4fkco7-s4dbd
    namespace: verify-test-wvhw2
    resourceVersion: "12058"
    uid: ce2bf811-e99b-4214-a0cd-820b95e67c8c
  lastTimestamp: null
  message: Successfully assigned verify-test-wvhw2/check-dk4fkco7-s4dbd to verify-test
  metadata:
    name: check-dk4fkco7-s4dbd.18f46dbb1d88835b
    namespace: verify-test-wvhw2
    resourceVersion: "12062"
    uid: ca8e32da-42fd-4607-9cd8-906d1e111564
  reason: Scheduled
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-vm
  source: {}
  type: Normal
- count: 2
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:22Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-dk4fkco7-s4dbd
    namespace: verify-test-wvhw2
    resourceVersion: "12059"
    uid: ce2bf811-e99b-4214-a0cd-820b95e67c8c
  lastTimestamp: "2026-12-25T07:13:22Z"
  message: Container image "busybox:1.35" already present on machine
  metadata:
    name: check-dk4fkco7-s4dbd.18f46dbb37ba9d6a
    namespace: verify-test-wvhw2
    resourceVersion: "12077"
    uid: 959061f5-d429-44f9-b8c2-8eb2845d6123
  reason: Pulled
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Normal
- count: 2
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:22Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-dk4fkco7-s4dbd
    namespace: verify-test-wvhw2
    resourceVersion: "12059"
    uid: ce2bf811-e99b-4214-a0cd-820b95e67c8c
  lastTimestamp: "2026-12-25T07:13:22Z"
  message: 'Error: secret "db-password" not found'
  metadata:
    name: check-dk4fkco7-s4dbd.18f46dbb37bc9e7c
    namespace: verify-test-wvhw2
    resourceVersion: "12079"
    uid: 72abcae0-fa16-4feb-8118-6fdfa8426b54
  reason: Failed
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Warning
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:21Z"
  involvedObject:
    apiVersion: batch/v1
    kind: Job
    name: check-dk4fkco7
    namespace: verify-test-wvhw2
    resourceVersion: "12057"
    uid: 2e1163d2-dcc6-4c1b-b5ad-9a943a8f6ee4
  lastTimestamp: "2026-12-25T07:13:21Z"
  message: 'Created pod: check-dk4fkco7-s4dbd'
  metadata:
    name: check-dk4fkco7.18f46dbb1d3511de
    namespace: verify-test-wvhw2
    resourceVersion: "12061"
    uid: 59d9d3ec-40f6-42d9-9d9d-168b37fc1ac7
  reason: SuccessfulCreate
  reportingComponent: job-controller
  reportingInstance: ""
  source:
    component: job-controller
  type: Normal
job:
  metadata:
    name: check-dk4fkco7
    namespace: verify-test-wvhw2
    resourceVersion: "12060"
    uid: 2e1163d2-dcc6-4c1b-b5ad-9a943a8f6ee4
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
    startTime: "2026-12-25T07:13:21Z"
    terminating: 0
    uncountedTerminatedPods: {}
pod:
  metadata:
    name: check-dk4fkco7-s4dbd
    namespace: verify-test-wvhw2
    resourceVersion: "12078"
    uid: ce2bf811-e99b-4214-a0cd-820b95e67c8c
  spec:
    containers:
    - command:
      - sh
      - -c
      - "true"
      envFrom:
      - secretRef:
          name: db-password
      image: busybox:1.35
      imagePullPolicy: IfNotPresent
      name: check
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-wgmrr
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
    - name: kube-api-access-wgmrr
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
      lastTransitionTime: "2026-12-25T07:13:22Z"
      observedGeneration: 1
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:21Z"
      observedGeneration: 1
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:21Z"
      message: 'containers with unready status: [check]'
      observedGeneration: 1
      reason: ContainersNotReady
      status: "False"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:21Z"
      message: 'containers with unready status: [check]'
      observedGeneration: 1
      reason: ContainersNotReady
      status: "False"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:21Z"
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
          message: secret "db-password" not found
          reason: CreateContainerConfigError
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-wgmrr
        readOnly: true
        recursiveReadOnly: Disabled
    hostIP: 10.200.0.1
    hostIPs:
    - ip: 10.200.0.1
    observedGeneration: 1
    phase: Pending
    podIP: 10.200.1.148
    podIPs:
    - ip: 10.200.1.148
    qosClass: BestEffort
    startTime: "2026-12-25T07:13:21Z"
