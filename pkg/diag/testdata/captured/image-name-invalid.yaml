code: image-name-invalid
events:
- action: Binding
  eventTime: "2026-12-25T07:14:11.878317Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: check-eifn47w4-cfnwm
    namespace: verify-test-96gqt
    resourceVersion: "14276"
    uid: 9b4299f1-6ffe-418f-9a17-410b83508875
  lastTimestamp: null
  message: Successfully assigned verify-test-96gqt/check-eifn47w4-cfnwm to verify-test
  metadata:
    name: check-eifn47w4-cfnwm.18f46dc6cf680e3f
    namespace: verify-test-96gqt
    resourceVersion: "14279"
    uid: 6ad88120-a21e-4b43-8913-bfb003a3efac
  reason: Scheduled
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-vm
  source: {}
  type: Normal
- count: 2
  eventTime: null
  firstTimestamp: "2026-12-25T07:14:12Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-eifn47w4-cfnwm
    namespace: verify-test-96gqt
    resourceVersion: "14277"
    uid: 9b4299f1-6ffe-418f-9a17-410b83508875
  lastTimestamp: "2026-12-25T07:14:12Z"
  message: 'Failed to apply default image tag "Busy::box": couldn''t parse image name
    "Busy::box": invalid reference format: repository name (library/Busy) must be
    lowercase'
  metadata:
    name: check-eifn47w4-cfnwm.18f46dc6e821c40a
    namespace: verify-test-96gqt
    resourceVersion: "14317"
    uid: 545c3741-fac1-4cb0-b097-2b6494ecee19
  reason: InspectFailed
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Warning
- count: 2
  eventTime: null
  firstTimestamp: "2026-12-25T07:14:12Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-eifn47w4-cfnwm
    namespace: verify-test-96gqt
    resourceVersion: "14277"
    uid: 9b4299f1-6ffe-418f-9a17-410b83508875
  lastTimestamp: "2026-12-25T07:14:12Z"
  message: 'Error: InvalidImageName'
  metadata:
    name: check-eifn47w4-cfnwm.18f46dc6e822067e
    namespace: verify-test-96gqt
    resourceVersion: "14318"
    uid: 2e4c97c7-fd52-4c2b-81bb-4ed5bd476cf7
  reason: Failed
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Warning
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:14:11Z"
  involvedObject:
    apiVersion: batch/v1
    kind: Job
    name: check-eifn47w4
    namespace: verify-test-96gqt
    resourceVersion: "14275"
    uid: c10fdd46-b50d-4bab-8ef4-5a8e7d45449a
  lastTimestamp: "2026-12-25T07:14:11Z"
  message: 'Created pod: check-eifn47w4-cfnwm'
  metadata:
    name: check-eifn47w4.18f46dc6cedeef48
    namespace: verify-test-96gqt
    resourceVersion: "14280"
    uid: 38c5df63-f0e5-4d05-9093-e4561c26ee5d
  reason: SuccessfulCreate
  reportingComponent: job-controller
  reportingInstance: ""
  source:
    component: job-controller
  type: Normal
job:
  metadata:
    name: check-eifn47w4
    namespace: verify-test-96gqt
    resourceVersion: "14278"
    uid: c10fdd46-b50d-4bab-8ef4-5a8e7d45449a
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
    startTime: "2026-12-25T07:14:11Z"
    terminating: 0
    uncountedTerminatedPods: {}
pod:
  metadata:
    name: check-eifn47w4-cfnwm
    namespace: verify-test-96gqt
    resourceVersion: "14321"
    uid: 9b4299f1-6ffe-418f-9a17-410b83508875
  spec:
    containers:
    - image: Busy::box
      imagePullPolicy: IfNotPresent
      name: check
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-zccml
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
    - name: kube-api-access-zccml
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
      lastTransitionTime: "2026-12-25T07:14:12Z"
      observedGeneration: 1
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:14:11Z"
      observedGeneration: 1
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:14:11Z"
      message: 'containers with unready status: [check]'
      observedGeneration: 1
      reason: ContainersNotReady
      status: "False"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:14:11Z"
      message: 'containers with unready status: [check]'
      observedGeneration: 1
      reason: ContainersNotReady
      status: "False"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:14:11Z"
      observedGeneration: 1
      status: "True"
      type: PodScheduled
    containerStatuses:
    - image: Busy::box
      imageID: ""
      lastState: {}
      name: check
      ready: false
      restartCount: 0
      started: false
      state:
        waiting:
          message: 'Failed to apply default image tag "Busy::box": couldn''t parse
            image name "Busy::box": invalid reference format: repository name (library/Busy)
            must be lowercase'
          reason: InvalidImageName
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-zccml
        readOnly: true
        recursiveReadOnly: Disabled
    hostIP: 10.200.0.1
    hostIPs:
    - ip: 10.200.0.1
    observedGeneration: 1
    phase: Pending
    podIP: 10.200.1.211
    podIPs:
    - ip: 10.200.1.211
    qosClass: BestEffort
    startTime: "2026-12-25T07:14:11Z"
