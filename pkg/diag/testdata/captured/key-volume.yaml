code: key-missing
events:
- action: Binding
  eventTime: "2026-12-25T07:13:30.169153Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: check-hhtmi5t7-2ql49
    namespace: verify-test-qvp92
    resourceVersion: "12302"
    uid: cc8a1a11-e369-45de-a486-58108bf4f5ed
  lastTimestamp: null
  message: Successfully assigned verify-test-qvp92/check-hhtmi5t7-2ql49 to verify-test
  metadata:
    name: check-hhtmi5t7-2ql49.18f46dbd1958c67e
    namespace: verify-test-qvp92
    resourceVersion: "12306"
    uid: f895e7a8-4403-450b-8c5d-e6bb0788f46a
  reason: Scheduled
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-vm
  source: {}
  type: Normal
- count: 3
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:30Z"
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: check-hhtmi5t7-2ql49
    namespace: verify-test-qvp92
    resourceVersion: "12305"
    uid: cc8a1a11-e369-45de-a486-58108bf4f5ed
  lastTimestamp: "2026-12-25T07:13:31Z"
  message: 'MountVolume.SetUp failed for volume "data" : configmap references non-existent
    config key: region'
  metadata:
    name: check-hhtmi5t7-2ql49.18f46dbd23d09e9a
    namespace: verify-test-qvp92
    resourceVersion: "12388"
    uid: 7c418ee1-86d7-43c8-926d-2227e984ffe3
  reason: FailedMount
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
    name: check-hhtmi5t7
    namespace: verify-test-qvp92
    resourceVersion: "12301"
    uid: 4c7ea33c-4997-4381-8bc5-be907559013b
  lastTimestamp: "2026-12-25T07:13:30Z"
  message: 'Created pod: check-hhtmi5t7-2ql49'
  metadata:
    name: check-hhtmi5t7.18f46dbd18e66b34
    namespace: verify-test-qvp92
    resourceVersion: "12304"
    uid: 8f6b015d-8702-4101-a774-02c997fb661f
  reason: SuccessfulCreate
  reportingComponent: job-controller
  reportingInstance: ""
  source:
    component: job-controller
  type: Normal
job:
  metadata:
    name: check-hhtmi5t7
    namespace: verify-test-qvp92
    resourceVersion: "12303"
    uid: 4c7ea33c-4997-4381-8bc5-be907559013b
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
    name: check-hhtmi5t7-2ql49
    namespace: verify-test-qvp92
    resourceVersion: "12307"
    uid: cc8a1a11-e369-45de-a486-58108bf4f5ed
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
        name: kube-api-access-qkncl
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
    - configMap:
        defaultMode: 420
        items:
        - key: region
          path: r
        name: settings
      name: data
    - name: kube-api-access-qkncl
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
      lastTransitionTime: "2026-12-25T07:13:30Z"
      observedGeneration: 1
      status: "False"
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
          reason: ContainerCreating
      volumeMounts:
      - mountPath: /data
        name: data
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-qkncl
        readOnly: true
        recursiveReadOnly: Disabled
    hostIP: 10.200.0.1
    hostIPs:
    - ip: 10.200.0.1
    observedGeneration: 1
    phase: Pending
    qosClass: BestEffort
    startTime: "2026-12-25T07:13:30Z"
