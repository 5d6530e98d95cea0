code: key-missing
events:
- action: Binding
  eventTime: "2026-12-25T07:13:39.359113Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: check-dpzzqo5m-nn7n2
    namespace: verify-test-tv2jz
    resourceVersion: "12671"
    uid: 7be9c9b8-ffb9-4cca-ba6c-e315fcca1d59
  lastTimestamp: null
  message: Successfully assigned verify-test-tv2jz/check-dpzzqo5m-nn7n2 to verify-test
  metadata:
    name: check-dpzzqo5m-nn7n2.18f46dbf3d228134
    namespace: verify-test-tv2jz
    resourceVersion: "12675"
    uid: dd86edce-71da-4a3b-9ac2-52f65e9c14a9
  reason: Scheduled
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-vm
  source: {}
  type: Normal
- count: 2
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:39Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-dpzzqo5m-nn7n2
    namespace: verify-test-tv2jz
    resourceVersion: "12673"
    uid: 7be9c9b8-ffb9-4cca-ba6c-e315fcca1d59
  lastTimestamp: "2026-12-25T07:13:40Z"
  message: Container image "busybox:1.35" already present on machine
  metadata:
    name: check-dpzzqo5m-nn7n2.18f46dbf56df5c30
    namespace: verify-test-tv2jz
    resourceVersion: "12743"
    uid: 7cb04546-386d-4070-b792-f7a3de2ebac0
  reason: Pulled
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Normal
- count: 2
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:39Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-dpzzqo5m-nn7n2
    namespace: verify-test-tv2jz
    resourceVersion: "12673"
    uid: 7be9c9b8-ffb9-4cca-ba6c-e315fcca1d59
  lastTimestamp: "2026-12-25T07:13:40Z"
  message: 'Error: couldn''t find key region in ConfigMap verify-test-tv2jz/settings'
  metadata:
    name: check-dpzzqo5m-nn7n2.18f46dbf56e1474e
    namespace: verify-test-tv2jz
    resourceVersion: "12746"
    uid: 5f037f1d-b941-42e6-a3bc-210b1d326ccd
  reason: Failed
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Warning
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:39Z"
  involvedObject:
    apiVersion: batch/v1
    kind: Job
    name: check-dpzzqo5m
    namespace: verify-test-tv2jz
    resourceVersion: "12670"
    uid: f9177033-520b-49b5-93c6-2188f0ca7809
  lastTimestamp: "2026-12-25T07:13:39Z"
  message: 'Created pod: check-dpzzqo5m-nn7n2'
  metadata:
    name: check-dpzzqo5m.18f46dbf3cac0ea4
    namespace: verify-test-tv2jz
    resourceVersion: "12674"
    uid: 4fb4488b-5024-48ea-991f-a27882d3fb14
  reason: SuccessfulCreate
  reportingComponent: job-controller
  reportingInstance: ""
  source:
    component: job-controller
  type: Normal
job:
  metadata:
    name: check-dpzzqo5m
    namespace: verify-test-tv2jz
    resourceVersion: "12672"
    uid: f9177033-520b-49b5-93c6-2188f0ca7809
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
    startTime: "2026-12-25T07:13:39Z"
    terminating: 0
    uncountedTerminatedPods: {}
pod:
  metadata:
    name: check-dpzzqo5m-nn7n2
    namespace: verify-test-tv2jz
    resourceVersion: "12748"
    uid: 7be9c9b8-ffb9-4cca-ba6c-e315fcca1d59
  spec:
    containers:
    - command:
      - sh
      - -c
      - "true"
      env:
      - name: A
        valueFrom:
          configMapKeyRef:
            key: region
            name: settings
      image: busybox:1.35
      imagePullPolicy: IfNotPresent
      name: check
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-9n9xh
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
    - name: kube-api-access-9n9xh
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
      lastTransitionTime: "2026-12-25T07:13:40Z"
      observedGeneration: 1
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:39Z"
      observedGeneration: 1
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:39Z"
      message: 'containers with unready status: [check]'
      observedGeneration: 1
      reason: ContainersNotReady
      status: "False"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:39Z"
      message: 'containers with unready status: [check]'
      observedGeneration: 1
      reason: ContainersNotReady
      status: "False"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:39Z"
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
          message: couldn't find key region in ConfigMap verify-test-tv2jz/settings
          reason: CreateContainerConfigError
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-9n9xh
        readOnly: true
        recursiveReadOnly: Disabled
    hostIP: 10.200.0.1
    hostIPs:
    - ip: 10.200.0.1
    observedGeneration: 1
    phase: Pending
    podIP: 10.200.1.157
    podIPs:
    - ip: 10.200.1.157
    qosClass: BestEffort
    startTime: "2026-12-25T07:13:39Z"
