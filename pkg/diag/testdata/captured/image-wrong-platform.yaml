code: image-wrong-platform
events:
- action: Binding
  eventTime: "2026-12-25T07:14:12.752724Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: check-edee7lf5-v9kz7
    namespace: verify-test-c8nvm
    resourceVersion: "14327"
    uid: 276fec52-c2a2-49c0-a59f-8ff8813c7e1a
  lastTimestamp: null
  message: Successfully assigned verify-test-c8nvm/check-edee7lf5-v9kz7 to verify-test
  metadata:
    name: check-edee7lf5-v9kz7.18f46dc703866afb
    namespace: verify-test-c8nvm
    resourceVersion: "14335"
    uid: 14998e0f-dc81-4cef-9b17-225a61c2cd33
  reason: Scheduled
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-vm
  source: {}
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:14:13Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-edee7lf5-v9kz7
    namespace: verify-test-c8nvm
    resourceVersion: "14332"
    uid: 276fec52-c2a2-49c0-a59f-8ff8813c7e1a
  lastTimestamp: "2026-12-25T07:14:13Z"
  message: Pulling image "127.0.0.1:38731/app:1"
  metadata:
    name: check-edee7lf5-v9kz7.18f46dc71d51ecef
    namespace: verify-test-c8nvm
    resourceVersion: "14361"
    uid: 0cfeb6f0-7f81-4fac-8fad-df334e16f655
  reason: Pulling
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:14:13Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-edee7lf5-v9kz7
    namespace: verify-test-c8nvm
    resourceVersion: "14332"
    uid: 276fec52-c2a2-49c0-a59f-8ff8813c7e1a
  lastTimestamp: "2026-12-25T07:14:13Z"
  message: 'Failed to pull image "127.0.0.1:38731/app:1": rpc error: code = NotFound
    desc = failed to pull and unpack image "127.0.0.1:38731/app:1": no match for platform
    in manifest: not found'
  metadata:
    name: check-edee7lf5-v9kz7.18f46dc71e05eabf
    namespace: verify-test-c8nvm
    resourceVersion: "14362"
    uid: 9275b8ff-edaf-41ee-b7ce-47b686af6c33
  reason: Failed
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Warning
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:14:13Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-edee7lf5-v9kz7
    namespace: verify-test-c8nvm
    resourceVersion: "14332"
    uid: 276fec52-c2a2-49c0-a59f-8ff8813c7e1a
  lastTimestamp: "2026-12-25T07:14:13Z"
  message: 'Error: ErrImagePull'
  metadata:
    name: check-edee7lf5-v9kz7.18f46dc71e0663a3
    namespace: verify-test-c8nvm
    resourceVersion: "14363"
    uid: c8fdfe9c-b86e-4767-bdd8-5bfad656d392
  reason: Failed
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Warning
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:14:13Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-edee7lf5-v9kz7
    namespace: verify-test-c8nvm
    resourceVersion: "14332"
    uid: 276fec52-c2a2-49c0-a59f-8ff8813c7e1a
  lastTimestamp: "2026-12-25T07:14:13Z"
  message: Back-off pulling image "127.0.0.1:38731/app:1"
  metadata:
    name: check-edee7lf5-v9kz7.18f46dc736a0a3d6
    namespace: verify-test-c8nvm
    resourceVersion: "14401"
    uid: 3b89a53b-8662-4dbf-81f4-0f4ee38263b2
  reason: BackOff
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:14:13Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-edee7lf5-v9kz7
    namespace: verify-test-c8nvm
    resourceVersion: "14332"
    uid: 276fec52-c2a2-49c0-a59f-8ff8813c7e1a
  lastTimestamp: "2026-12-25T07:14:13Z"
  message: 'Error: ImagePullBackOff'
  metadata:
    name: check-edee7lf5-v9kz7.18f46dc736a0df70
    namespace: verify-test-c8nvm
    resourceVersion: "14402"
    uid: 7926695c-6c62-49d8-a426-6761a9e147a3
  reason: Failed
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Warning
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:14:12Z"
  involvedObject:
    apiVersion: batch/v1
    kind: Job
    name: check-edee7lf5
    namespace: verify-test-c8nvm
    resourceVersion: "14325"
    uid: 991b173e-6881-4e0b-a01f-892d6e73608d
  lastTimestamp: "2026-12-25T07:14:12Z"
  message: 'Created pod: check-edee7lf5-v9kz7'
  metadata:
    name: check-edee7lf5.18f46dc7026ffa13
    namespace: verify-test-c8nvm
    resourceVersion: "14331"
    uid: b0aac04b-2b39-4e56-a83b-3f2270f6c551
  reason: SuccessfulCreate
  reportingComponent: job-controller
  reportingInstance: ""
  source:
    component: job-controller
  type: Normal
job:
  metadata:
    name: check-edee7lf5
    namespace: verify-test-c8nvm
    resourceVersion: "14328"
    uid: 991b173e-6881-4e0b-a01f-892d6e73608d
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
    startTime: "2026-12-25T07:14:12Z"
    terminating: 0
    uncountedTerminatedPods: {}
pod:
  metadata:
    name: check-edee7lf5-v9kz7
    namespace: verify-test-c8nvm
    resourceVersion: "14404"
    uid: 276fec52-c2a2-49c0-a59f-8ff8813c7e1a
  spec:
    containers:
    - image: 127.0.0.1:38731/app:1
      imagePullPolicy: IfNotPresent
      name: check
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-z2l4c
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
    - name: kube-api-access-z2l4c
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
      lastTransitionTime: "2026-12-25T07:14:13Z"
      observedGeneration: 1
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:14:12Z"
      observedGeneration: 1
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:14:12Z"
      message: 'containers with unready status: [check]'
      observedGeneration: 1
      reason: ContainersNotReady
      status: "False"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:14:12Z"
      message: 'containers with unready status: [check]'
      observedGeneration: 1
      reason: ContainersNotReady
      status: "False"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:14:12Z"
      observedGeneration: 1
      status: "True"
      type: PodScheduled
    containerStatuses:
    - image: 127.0.0.1:38731/app:1
      imageID: ""
      lastState: {}
      name: check
      ready: false
      restartCount: 0
      started: false
      state:
        waiting:
          message: 'rpc error: code = NotFound desc = failed to pull and unpack image
            "127.0.0.1:38731/app:1": no match for platform in manifest: not found'
          reason: ErrImagePull
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-z2l4c
        readOnly: true
        recursiveReadOnly: Disabled
    hostIP: 10.200.0.1
    hostIPs:
    - ip: 10.200.0.1
    observedGeneration: 1
    phase: Pending
    podIP: 10.200.1.214
    podIPs:
    - ip: 10.200.1.214
    qosClass: BestEffort
    startTime: "2026-12-25T07:14:12Z"
