code: start-failed
events:
- action: Binding
  eventTime: "2026-12-25T07:13:31.394295Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: check-446khba5-cxlmt
    namespace: verify-test-jwxxw
    resourceVersion: "12339"
    uid: 8a2d104c-061b-4949-b865-5e69d2c2606f
  lastTimestamp: null
  message: Successfully assigned verify-test-jwxxw/check-446khba5-cxlmt to verify-test
  metadata:
    name: check-446khba5-cxlmt.18f46dbd625edb25
    namespace: verify-test-jwxxw
    resourceVersion: "12343"
    uid: 8b935102-e31a-4c75-87e7-84b91acf49d0
  reason: Scheduled
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-vm
  source: {}
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:31Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-446khba5-cxlmt
    namespace: verify-test-jwxxw
    resourceVersion: "12340"
    uid: 8a2d104c-061b-4949-b865-5e69d2c2606f
  lastTimestamp: "2026-12-25T07:13:31Z"
  message: Container image "busybox:1.35" already present on machine
  metadata:
    name: check-446khba5-cxlmt.18f46dbd7d174779
    namespace: verify-test-jwxxw
    resourceVersion: "12387"
    uid: f422ce81-8e97-4b46-bcee-ec4ab1400f1b
  reason: Pulled
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:31Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-446khba5-cxlmt
    namespace: verify-test-jwxxw
    resourceVersion: "12340"
    uid: 8a2d104c-061b-4949-b865-5e69d2c2606f
  lastTimestamp: "2026-12-25T07:13:31Z"
  message: 'Created container: check'
  metadata:
    name: check-446khba5-cxlmt.18f46dbd7e200272
    namespace: verify-test-jwxxw
    resourceVersion: "12389"
    uid: 1b55d4c5-5c84-40ce-adfe-feb0e6028925
  reason: Created
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:31Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-446khba5-cxlmt
    namespace: verify-test-jwxxw
    resourceVersion: "12340"
    uid: 8a2d104c-061b-4949-b865-5e69d2c2606f
  lastTimestamp: "2026-12-25T07:13:31Z"
  message: 'Error: failed to create containerd task: failed to create shim task: OCI
    runtime create failed: runc create failed: unable to start container process:
    exec: "/etc/passwd": permission denied: unknown'
  metadata:
    name: check-446khba5-cxlmt.18f46dbd832d1e43
    namespace: verify-test-jwxxw
    resourceVersion: "12391"
    uid: 1bf259c9-1d2a-47ad-abbe-2c13158aa218
  reason: Failed
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Warning
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:31Z"
  involvedObject:
    apiVersion: batch/v1
    kind: Job
    name: check-446khba5
    namespace: verify-test-jwxxw
    resourceVersion: "12338"
    uid: f5a28de5-53be-4a60-bc91-ad38a138d877
  lastTimestamp: "2026-12-25T07:13:31Z"
  message: 'Created pod: check-446khba5-cxlmt'
  metadata:
    name: check-446khba5.18f46dbd61ef12e6
    namespace: verify-test-jwxxw
    resourceVersion: "12342"
    uid: 2bbd6756-5c6e-4d9f-94fd-493ec2d84b89
  reason: SuccessfulCreate
  reportingComponent: job-controller
  reportingInstance: ""
  source:
    component: job-controller
  type: Normal
job:
  metadata:
    name: check-446khba5
    namespace: verify-test-jwxxw
    resourceVersion: "12341"
    uid: f5a28de5-53be-4a60-bc91-ad38a138d877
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
    startTime: "2026-12-25T07:13:31Z"
    terminating: 0
    uncountedTerminatedPods: {}
pod:
  metadata:
    name: check-446khba5-cxlmt
    namespace: verify-test-jwxxw
    resourceVersion: "12396"
    uid: 8a2d104c-061b-4949-b865-5e69d2c2606f
  spec:
    containers:
    - command:
      - /etc/passwd
      image: busybox:1.35
      imagePullPolicy: IfNotPresent
      name: check
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-zp4bd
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
    - name: kube-api-access-zp4bd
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
      lastTransitionTime: "2026-12-25T07:13:32Z"
      observedGeneration: 1
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:31Z"
      observedGeneration: 1
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:31Z"
      observedGeneration: 1
      reason: PodFailed
      status: "False"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:31Z"
      observedGeneration: 1
      reason: PodFailed
      status: "False"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:31Z"
      observedGeneration: 1
      status: "True"
      type: PodScheduled
    containerStatuses:
    - containerID: containerd://2b47b004bea0712d920ad5aafd34babe169d64248453632b6a2bcf62a74b8534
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
          containerID: containerd://2b47b004bea0712d920ad5aafd34babe169d64248453632b6a2bcf62a74b8534
          exitCode: 128
          finishedAt: "2026-12-25T07:13:31Z"
          message: 'failed to create containerd task: failed to create shim task:
            OCI runtime create failed: runc create failed: unable to start container
            process: exec: "/etc/passwd": permission denied: unknown'
          reason: StartError
          startedAt: "1970-01-01T00:00:00Z"
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-zp4bd
        readOnly: true
        recursiveReadOnly: Disabled
    hostIP: 10.200.0.1
    hostIPs:
    - ip: 10.200.0.1
    observedGeneration: 1
    phase: Pending
    podIP: 10.200.1.152
    podIPs:
    - ip: 10.200.1.152
    qosClass: BestEffort
    startTime: "2026-12-25T07:13:31Z"
