code: probe-killed
events:
- action: Binding
  eventTime: "2026-12-25T07:13:08.422965Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: check-bnjjjgwi-ppslb
    namespace: verify-test-6f9br
    resourceVersion: "11772"
    uid: 5dcda230-abfe-4bd1-a981-2fbda49bb930
  lastTimestamp: null
  message: Successfully assigned verify-test-6f9br/check-bnjjjgwi-ppslb to verify-test
  metadata:
    name: check-bnjjjgwi-ppslb.18f46db8092c2d9e
    namespace: verify-test-6f9br
    resourceVersion: "11776"
    uid: 6a51ace6-af90-4bb5-8dce-a351acf65917
  reason: Scheduled
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-vm
  source: {}
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:08Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-bnjjjgwi-ppslb
    namespace: verify-test-6f9br
    resourceVersion: "11773"
    uid: 5dcda230-abfe-4bd1-a981-2fbda49bb930
  lastTimestamp: "2026-12-25T07:13:08Z"
  message: Container image "busybox:1.35" already present on machine
  metadata:
    name: check-bnjjjgwi-ppslb.18f46db821945b6f
    namespace: verify-test-6f9br
    resourceVersion: "11778"
    uid: d28bba42-693a-46bc-85a9-762b24260dbe
  reason: Pulled
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:08Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-bnjjjgwi-ppslb
    namespace: verify-test-6f9br
    resourceVersion: "11773"
    uid: 5dcda230-abfe-4bd1-a981-2fbda49bb930
  lastTimestamp: "2026-12-25T07:13:08Z"
  message: 'Created container: check'
  metadata:
    name: check-bnjjjgwi-ppslb.18f46db8227a1d0a
    namespace: verify-test-6f9br
    resourceVersion: "11779"
    uid: 337fcb8c-2795-4554-84bb-2ea215242ed7
  reason: Created
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:08Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-bnjjjgwi-ppslb
    namespace: verify-test-6f9br
    resourceVersion: "11773"
    uid: 5dcda230-abfe-4bd1-a981-2fbda49bb930
  lastTimestamp: "2026-12-25T07:13:08Z"
  message: Started container check
  metadata:
    name: check-bnjjjgwi-ppslb.18f46db8268923f6
    namespace: verify-test-6f9br
    resourceVersion: "11780"
    uid: 05433013-3ae3-4f74-87d8-6d1a552f4441
  reason: Started
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Normal
- count: 3
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:09Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-bnjjjgwi-ppslb
    namespace: verify-test-6f9br
    resourceVersion: "11773"
    uid: 5dcda230-abfe-4bd1-a981-2fbda49bb930
  lastTimestamp: "2026-12-25T07:13:11Z"
  message: 'Liveness probe failed: '
  metadata:
    name: check-bnjjjgwi-ppslb.18f46db859630a3d
    namespace: verify-test-6f9br
    resourceVersion: "11843"
    uid: 49b47dbb-5da7-49ad-838a-30918cef4b62
  reason: Unhealthy
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Warning
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:11Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-bnjjjgwi-ppslb
    namespace: verify-test-6f9br
    resourceVersion: "11773"
    uid: 5dcda230-abfe-4bd1-a981-2fbda49bb930
  lastTimestamp: "2026-12-25T07:13:11Z"
  message: Stopping container check
  metadata:
    name: check-bnjjjgwi-ppslb.18f46db8d087d294
    namespace: verify-test-6f9br
    resourceVersion: "11844"
    uid: 0b79b49c-62ea-48c9-9df8-3edb969b567c
  reason: Killing
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:08Z"
  involvedObject:
    apiVersion: batch/v1
    kind: Job
    name: check-bnjjjgwi
    namespace: verify-test-6f9br
    resourceVersion: "11771"
    uid: 7b049d3b-58b4-4a2b-a1e3-89e73f536286
  lastTimestamp: "2026-12-25T07:13:08Z"
  message: 'Created pod: check-bnjjjgwi-ppslb'
  metadata:
    name: check-bnjjjgwi.18f46db808ab361e
    namespace: verify-test-6f9br
    resourceVersion: "11774"
    uid: c32334e1-0c0b-4119-8b9e-eff8d559a8e5
  reason: SuccessfulCreate
  reportingComponent: job-controller
  reportingInstance: ""
  source:
    component: job-controller
  type: Normal
job:
  metadata:
    name: check-bnjjjgwi
    namespace: verify-test-6f9br
    resourceVersion: "11872"
    uid: 7b049d3b-58b4-4a2b-a1e3-89e73f536286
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
    startTime: "2026-12-25T07:13:08Z"
    terminating: 0
    uncountedTerminatedPods: {}
lastLines:
- up
pod:
  metadata:
    name: check-bnjjjgwi-ppslb
    namespace: verify-test-6f9br
    resourceVersion: "11899"
    uid: 5dcda230-abfe-4bd1-a981-2fbda49bb930
  spec:
    containers:
    - command:
      - sh
      - -c
      - trap 'exit 0' TERM; echo up; sleep 600 & wait
      image: busybox:1.35
      imagePullPolicy: IfNotPresent
      livenessProbe:
        exec:
          command:
          - "false"
        failureThreshold: 3
        periodSeconds: 1
        successThreshold: 1
        timeoutSeconds: 1
      name: check
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-k7d6m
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
    - name: kube-api-access-k7d6m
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
      status: "False"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:08Z"
      observedGeneration: 1
      reason: PodCompleted
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:12Z"
      observedGeneration: 1
      reason: PodCompleted
      status: "False"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:12Z"
      observedGeneration: 1
      reason: PodCompleted
      status: "False"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:08Z"
      observedGeneration: 1
      status: "True"
      type: PodScheduled
    containerStatuses:
    - containerID: containerd://85085d7b8537fb5f5f44e610047aa5d28493bcb10b9bc59807bc7c170ec5425a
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
          containerID: containerd://85085d7b8537fb5f5f44e610047aa5d28493bcb10b9bc59807bc7c170ec5425a
          exitCode: 0
          finishedAt: "2026-12-25T07:13:11Z"
          reason: Completed
          startedAt: "2026-12-25T07:13:08Z"
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-k7d6m
        readOnly: true
        recursiveReadOnly: Disabled
    hostIP: 10.200.0.1
    hostIPs:
    - ip: 10.200.0.1
    observedGeneration: 1
    phase: Succeeded
    podIP: 10.200.1.141
    podIPs:
    - ip: 10.200.1.141
    qosClass: BestEffort
    startTime: "2026-12-25T07:13:08Z"
