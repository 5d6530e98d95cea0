code: image-throttled
events:
- action: Binding
  eventTime: "2026-12-25T07:14:10.841811Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: check-fp7zb3n2-cnzhk
    namespace: verify-test-f2vs7
    resourceVersion: "14223"
    uid: 0f9b37da-e157-4d03-b829-548825333426
  lastTimestamp: null
  message: Successfully assigned verify-test-f2vs7/check-fp7zb3n2-cnzhk to verify-test
  metadata:
    name: check-fp7zb3n2-cnzhk.18f46dc691a02820
    namespace: verify-test-f2vs7
    resourceVersion: "14227"
    uid: 096d461e-cce0-46c5-a69f-e50e96de4c57
  reason: Scheduled
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-vm
  source: {}
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:14:11Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-fp7zb3n2-cnzhk
    namespace: verify-test-f2vs7
    resourceVersion: "14225"
    uid: 0f9b37da-e157-4d03-b829-548825333426
  lastTimestamp: "2026-12-25T07:14:11Z"
  message: Pulling image "127.0.0.1:33163/app:1"
  metadata:
    name: check-fp7zb3n2-cnzhk.18f46dc6a9f9bfc3
    namespace: verify-test-f2vs7
    resourceVersion: "14231"
    uid: 59977af9-71ce-4e47-98ad-c447fad1ae09
  reason: Pulling
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:14:11Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-fp7zb3n2-cnzhk
    namespace: verify-test-f2vs7
    resourceVersion: "14225"
    uid: 0f9b37da-e157-4d03-b829-548825333426
  lastTimestamp: "2026-12-25T07:14:11Z"
  message: 'Failed to pull image "127.0.0.1:33163/app:1": failed to pull and unpack
    image "127.0.0.1:33163/app:1": failed to resolve reference "127.0.0.1:33163/app:1":
    pulling from host 127.0.0.1:33163 failed with status code [manifests 1]: 429 Too
    Many Requests'
  metadata:
    name: check-fp7zb3n2-cnzhk.18f46dc6aa4767ce
    namespace: verify-test-f2vs7
    resourceVersion: "14232"
    uid: 8f68135d-b3a8-4ae4-bc4e-405b6f7c3585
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
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-fp7zb3n2-cnzhk
    namespace: verify-test-f2vs7
    resourceVersion: "14225"
    uid: 0f9b37da-e157-4d03-b829-548825333426
  lastTimestamp: "2026-12-25T07:14:11Z"
  message: 'Error: ErrImagePull'
  metadata:
    name: check-fp7zb3n2-cnzhk.18f46dc6aa480b1e
    namespace: verify-test-f2vs7
    resourceVersion: "14233"
    uid: f794d3d0-52d2-46f5-aee3-89a9a623d229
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
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-fp7zb3n2-cnzhk
    namespace: verify-test-f2vs7
    resourceVersion: "14225"
    uid: 0f9b37da-e157-4d03-b829-548825333426
  lastTimestamp: "2026-12-25T07:14:11Z"
  message: Back-off pulling image "127.0.0.1:33163/app:1"
  metadata:
    name: check-fp7zb3n2-cnzhk.18f46dc6b82944b9
    namespace: verify-test-f2vs7
    resourceVersion: "14244"
    uid: 8736881b-9af1-4ff0-a5f7-bb9b3819d168
  reason: BackOff
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:14:11Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-fp7zb3n2-cnzhk
    namespace: verify-test-f2vs7
    resourceVersion: "14225"
    uid: 0f9b37da-e157-4d03-b829-548825333426
  lastTimestamp: "2026-12-25T07:14:11Z"
  message: 'Error: ImagePullBackOff'
  metadata:
    name: check-fp7zb3n2-cnzhk.18f46dc6b829857e
    namespace: verify-test-f2vs7
    resourceVersion: "14245"
    uid: ca35a95a-f12d-429a-85e4-46c9eef3c961
  reason: Failed
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Warning
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:14:10Z"
  involvedObject:
    apiVersion: batch/v1
    kind: Job
    name: check-fp7zb3n2
    namespace: verify-test-f2vs7
    resourceVersion: "14222"
    uid: 9f56f79a-c11f-4168-aea6-0d80daada564
  lastTimestamp: "2026-12-25T07:14:10Z"
  message: 'Created pod: check-fp7zb3n2-cnzhk'
  metadata:
    name: check-fp7zb3n2.18f46dc6914b9a00
    namespace: verify-test-f2vs7
    resourceVersion: "14224"
    uid: 7f969e5f-9b24-4011-b6f4-46f896a68e44
  reason: SuccessfulCreate
  reportingComponent: job-controller
  reportingInstance: ""
  source:
    component: job-controller
  type: Normal
job:
  metadata:
    name: check-fp7zb3n2
    namespace: verify-test-f2vs7
    resourceVersion: "14226"
    uid: 9f56f79a-c11f-4168-aea6-0d80daada564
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
    startTime: "2026-12-25T07:14:10Z"
    terminating: 0
    uncountedTerminatedPods: {}
pod:
  metadata:
    name: check-fp7zb3n2-cnzhk
    namespace: verify-test-f2vs7
    resourceVersion: "14246"
    uid: 0f9b37da-e157-4d03-b829-548825333426
  spec:
    containers:
    - image: 127.0.0.1:33163/app:1
      imagePullPolicy: IfNotPresent
      name: check
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-jkz29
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
    - name: kube-api-access-jkz29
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
      lastTransitionTime: "2026-12-25T07:14:11Z"
      observedGeneration: 1
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:14:10Z"
      observedGeneration: 1
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:14:10Z"
      message: 'containers with unready status: [check]'
      observedGeneration: 1
      reason: ContainersNotReady
      status: "False"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:14:10Z"
      message: 'containers with unready status: [check]'
      observedGeneration: 1
      reason: ContainersNotReady
      status: "False"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:14:10Z"
      observedGeneration: 1
      status: "True"
      type: PodScheduled
    containerStatuses:
    - image: 127.0.0.1:33163/app:1
      imageID: ""
      lastState: {}
      name: check
      ready: false
      restartCount: 0
      started: false
      state:
        waiting:
          message: 'failed to pull and unpack image "127.0.0.1:33163/app:1": failed
            to resolve reference "127.0.0.1:33163/app:1": pulling from host 127.0.0.1:33163
            failed with status code [manifests 1]: 429 Too Many Requests'
          reason: ErrImagePull
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-jkz29
        readOnly: true
        recursiveReadOnly: Disabled
    hostIP: 10.200.0.1
    hostIPs:
    - ip: 10.200.0.1
    observedGeneration: 1
    phase: Pending
    podIP: 10.200.1.210
    podIPs:
    - ip: 10.200.1.210
    qosClass: BestEffort
    startTime: "2026-12-25T07:14:10Z"
