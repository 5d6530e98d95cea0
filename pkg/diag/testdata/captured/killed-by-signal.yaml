code: killed-by-signal
events:
- action: Binding
  eventTime: "2026-12-25T07:13:06.115733Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: check-aobspd2j-twmdr
    namespace: verify-test-qgw7z
    resourceVersion: "11700"
    uid: 0d32248f-8f9d-4f6e-a9d7-7e120030d058
  lastTimestamp: null
  message: Successfully assigned verify-test-qgw7z/check-aobspd2j-twmdr to verify-test
  metadata:
    name: check-aobspd2j-twmdr.18f46db77fa69760
    namespace: verify-test-qgw7z
    resourceVersion: "11704"
    uid: 1312f66a-73e3-458a-8e4e-7f1d18a98eb4
  reason: Scheduled
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-vm
  source: {}
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:06Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-aobspd2j-twmdr
    namespace: verify-test-qgw7z
    resourceVersion: "11702"
    uid: 0d32248f-8f9d-4f6e-a9d7-7e120030d058
  lastTimestamp: "2026-12-25T07:13:06Z"
  message: Container image "busybox:1.35" already present on machine
  metadata:
    name: check-aobspd2j-twmdr.18f46db7989aff01
    namespace: verify-test-qgw7z
    resourceVersion: "11709"
    uid: 2ad07fb5-2fbc-4f22-a540-dc54bc58d0d2
  reason: Pulled
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:06Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-aobspd2j-twmdr
    namespace: verify-test-qgw7z
    resourceVersion: "11702"
    uid: 0d32248f-8f9d-4f6e-a9d7-7e120030d058
  lastTimestamp: "2026-12-25T07:13:06Z"
  message: 'Created container: check'
  metadata:
    name: check-aobspd2j-twmdr.18f46db7994e925e
    namespace: verify-test-qgw7z
    resourceVersion: "11710"
    uid: cb8ad8e8-bc71-4496-9bd9-6fa6737ca743
  reason: Created
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:06Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-aobspd2j-twmdr
    namespace: verify-test-qgw7z
    resourceVersion: "11702"
    uid: 0d32248f-8f9d-4f6e-a9d7-7e120030d058
  lastTimestamp: "2026-12-25T07:13:06Z"
  message: Started container check
  metadata:
    name: check-aobspd2j-twmdr.18f46db79cf31301
    namespace: verify-test-qgw7z
    resourceVersion: "11711"
    uid: bcf0a206-6db8-421f-bd57-7625385c17a3
  reason: Started
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:06Z"
  involvedObject:
    apiVersion: batch/v1
    kind: Job
    name: check-aobspd2j
    namespace: verify-test-qgw7z
    resourceVersion: "11699"
    uid: 77c48638-6607-4916-b70b-1eb14f1cdf2d
  lastTimestamp: "2026-12-25T07:13:06Z"
  message: 'Created pod: check-aobspd2j-twmdr'
  metadata:
    name: check-aobspd2j.18f46db77f5d7f44
    namespace: verify-test-qgw7z
    resourceVersion: "11703"
    uid: 9a0581e8-848f-4364-8983-002dab573ad2
  reason: SuccessfulCreate
  reportingComponent: job-controller
  reportingInstance: ""
  source:
    component: job-controller
  type: Normal
job:
  metadata:
    name: check-aobspd2j
    namespace: verify-test-qgw7z
    resourceVersion: "11701"
    uid: 77c48638-6607-4916-b70b-1eb14f1cdf2d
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
    startTime: "2026-12-25T07:13:06Z"
    terminating: 0
    uncountedTerminatedPods: {}
lastLines:
- Segmentation fault
pod:
  metadata:
    name: check-aobspd2j-twmdr
    namespace: verify-test-qgw7z
    resourceVersion: "11721"
    uid: 0d32248f-8f9d-4f6e-a9d7-7e120030d058
  spec:
    containers:
    - command:
      - sh
      - -c
      - sh -c 'kill -SEGV $$$$'; exit $$?
      image: busybox:1.35
      imagePullPolicy: IfNotPresent
      name: check
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-wqbzf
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
    - name: kube-api-access-wqbzf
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
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:06Z"
      observedGeneration: 1
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:06Z"
      observedGeneration: 1
      reason: PodFailed
      status: "False"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:06Z"
      observedGeneration: 1
      reason: PodFailed
      status: "False"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:06Z"
      observedGeneration: 1
      status: "True"
      type: PodScheduled
    containerStatuses:
    - containerID: containerd://2b7094c0c1a77abd099930ddb43840c70afc6419cab0302692178d0f78772f35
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
          containerID: containerd://2b7094c0c1a77abd099930ddb43840c70afc6419cab0302692178d0f78772f35
          exitCode: 139
          finishedAt: "2026-12-25T07:13:06Z"
          reason: Error
          startedAt: "2026-12-25T07:13:06Z"
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-wqbzf
        readOnly: true
        recursiveReadOnly: Disabled
    hostIP: 10.200.0.1
    hostIPs:
    - ip: 10.200.0.1
    observedGeneration: 1
    phase: Pending
    podIP: 10.200.1.139
    podIPs:
    - ip: 10.200.1.139
    qosClass: BestEffort
    startTime: "2026-12-25T07:13:06Z"
