code: secret-missing
events:
- action: Binding
  eventTime: "2026-12-25T07:13:20.539931Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: check-m7od5m46-7ngll
    namespace: verify-test-ddbxh
    resourceVersion: "12018"
    uid: 87ee0adb-96e7-4b1c-b759-892e73b131f2
  lastTimestamp: null
  message: Successfully assigned verify-test-ddbxh/check-m7od5m46-7ngll to verify-test
  metadata:
    name: check-m7od5m46-7ngll.18f46dbadb66d8d3
    namespace: verify-test-ddbxh
    resourceVersion: "12022"
    uid: ae6408bc-015d-49dd-a958-68d7af8add28
  reason: Scheduled
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-vm
  source: {}
  type: Normal
- count: 3
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:20Z"
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: check-m7od5m46-7ngll
    namespace: verify-test-ddbxh
    resourceVersion: "12020"
    uid: 87ee0adb-96e7-4b1c-b759-892e73b131f2
  lastTimestamp: "2026-12-25T07:13:22Z"
  message: 'MountVolume.SetUp failed for volume "data" : secret "certs" not found'
  metadata:
    name: check-m7od5m46-7ngll.18f46dbae332de36
    namespace: verify-test-ddbxh
    resourceVersion: "12071"
    uid: 18c4433d-2261-48fe-9afb-a448f757a2a9
  reason: FailedMount
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Warning
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:20Z"
  involvedObject:
    apiVersion: batch/v1
    kind: Job
    name: check-m7od5m46
    namespace: verify-test-ddbxh
    resourceVersion: "12017"
    uid: 981debff-255f-4d53-8615-39290481b74c
  lastTimestamp: "2026-12-25T07:13:20Z"
  message: 'Created pod: check-m7od5m46-7ngll'
  metadata:
    name: check-m7od5m46.18f46dbadafcdd6e
    namespace: verify-test-ddbxh
    resourceVersion: "12019"
    uid: 586ef9af-f506-41ad-9b91-444bfd0e2eab
  reason: SuccessfulCreate
  reportingComponent: job-controller
  reportingInstance: ""
  source:
    component: job-controller
  type: Normal
job:
  metadata:
    name: check-m7od5m46
    namespace: verify-test-ddbxh
    resourceVersion: "12021"
    uid: 981debff-255f-4d53-8615-39290481b74c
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
    startTime: "2026-12-25T07:13:20Z"
    terminating: 0
    uncountedTerminatedPods: {}
pod:
  metadata:
    name: check-m7od5m46-7ngll
    namespace: verify-test-ddbxh
    resourceVersion: "12023"
    uid: 87ee0adb-96e7-4b1c-b759-892e73b131f2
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
        name: kube-api-access-6tdng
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
    - name: data
      secret:
        defaultMode: 420
        secretName: certs
    - name: kube-api-access-6tdng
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
      lastTransitionTime: "2026-12-25T07:13:20Z"
      observedGeneration: 1
      status: "False"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:20Z"
      observedGeneration: 1
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:20Z"
      message: 'containers with unready status: [check]'
      observedGeneration: 1
      reason: ContainersNotReady
      status: "False"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:20Z"
      message: 'containers with unready status: [check]'
      observedGeneration: 1
      reason: ContainersNotReady
      status: "False"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:20Z"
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
        name: kube-api-access-6tdng
        readOnly: true
        recursiveReadOnly: Disabled
    hostIP: 10.200.0.1
    hostIPs:
    - ip: 10.200.0.1
    observedGeneration: 1
    phase: Pending
    qosClass: BestEffort
    startTime: "2026-12-25T07:13:20Z"
