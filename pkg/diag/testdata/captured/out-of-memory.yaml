code: out-of-memory
events:
- action: Binding
  eventTime: "2026-12-25T07:13:33.517970Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: check-f7pttu5r-xf5lg
    namespace: verify-test-ffm6p
    resourceVersion: "12421"
    uid: be45b258-fdc3-4f14-85e5-a1ffd0252c62
  lastTimestamp: null
  message: Successfully assigned verify-test-ffm6p/check-f7pttu5r-xf5lg to verify-test
  metadata:
    name: check-f7pttu5r-xf5lg.18f46dbde0f3dbc0
    namespace: verify-test-ffm6p
    resourceVersion: "12425"
    uid: 795fd41e-8a76-4848-8f08-4a36f186b214
  reason: Scheduled
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-vm
  source: {}
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:33Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-f7pttu5r-xf5lg
    namespace: verify-test-ffm6p
    resourceVersion: "12424"
    uid: be45b258-fdc3-4f14-85e5-a1ffd0252c62
  lastTimestamp: "2026-12-25T07:13:33Z"
  message: Container image "busybox:1.35" already present on machine
  metadata:
    name: check-f7pttu5r-xf5lg.18f46dbdfa767434
    namespace: verify-test-ffm6p
    resourceVersion: "12441"
    uid: 3fb5609f-c92f-4eea-b4bb-0fb047e17469
  reason: Pulled
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:33Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-f7pttu5r-xf5lg
    namespace: verify-test-ffm6p
    resourceVersion: "12424"
    uid: be45b258-fdc3-4f14-85e5-a1ffd0252c62
  lastTimestamp: "2026-12-25T07:13:33Z"
  message: 'Created container: check'
  metadata:
    name: check-f7pttu5r-xf5lg.18f46dbdfb512840
    namespace: verify-test-ffm6p
    resourceVersion: "12442"
    uid: 64233014-360c-4dd9-a2da-6c65e7928b98
  reason: Created
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:34Z"
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{check}
    kind: Pod
    name: check-f7pttu5r-xf5lg
    namespace: verify-test-ffm6p
    resourceVersion: "12424"
    uid: be45b258-fdc3-4f14-85e5-a1ffd0252c62
  lastTimestamp: "2026-12-25T07:13:34Z"
  message: Started container check
  metadata:
    name: check-f7pttu5r-xf5lg.18f46dbdff48de25
    namespace: verify-test-ffm6p
    resourceVersion: "12447"
    uid: 02011b12-a998-472a-92d9-bcba6fe11b32
  reason: Started
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:33Z"
  involvedObject:
    apiVersion: batch/v1
    kind: Job
    name: check-f7pttu5r
    namespace: verify-test-ffm6p
    resourceVersion: "12420"
    uid: d845d0ea-7239-49aa-99e2-daec45c6dbf3
  lastTimestamp: "2026-12-25T07:13:33Z"
  message: 'Created pod: check-f7pttu5r-xf5lg'
  metadata:
    name: check-f7pttu5r.18f46dbde049ff32
    namespace: verify-test-ffm6p
    resourceVersion: "12422"
    uid: 4a7b9614-bd47-4eca-a71a-cddbaf4b6951
  reason: SuccessfulCreate
  reportingComponent: job-controller
  reportingInstance: ""
  source:
    component: job-controller
  type: Normal
job:
  metadata:
    name: check-f7pttu5r
    namespace: verify-test-ffm6p
    resourceVersion: "12462"
    uid: d845d0ea-7239-49aa-99e2-daec45c6dbf3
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
    ready: 1
    startTime: "2026-12-25T07:13:33Z"
    terminating: 0
    uncountedTerminatedPods: {}
pod:
  metadata:
    name: check-f7pttu5r-xf5lg
    namespace: verify-test-ffm6p
    resourceVersion: "12498"
    uid: be45b258-fdc3-4f14-85e5-a1ffd0252c62
  spec:
    containers:
    - command:
      - sh
      - -c
      - sleep 1; exec tail /dev/zero
      image: busybox:1.35
      imagePullPolicy: IfNotPresent
      name: check
      resources:
        limits:
          memory: 24Mi
        requests:
          memory: 24Mi
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-bxktw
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
    - name: kube-api-access-bxktw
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
      lastTransitionTime: "2026-12-25T07:13:34Z"
      observedGeneration: 1
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:33Z"
      observedGeneration: 1
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:35Z"
      observedGeneration: 1
      reason: PodFailed
      status: "False"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:35Z"
      observedGeneration: 1
      reason: PodFailed
      status: "False"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:33Z"
      observedGeneration: 1
      status: "True"
      type: PodScheduled
    containerStatuses:
    - allocatedResources:
        memory: 24Mi
      containerID: containerd://05fa9697cc78b0beddf0c52ec82b084e71293f6c1045ada27341390f4edc5624
      image: 127.0.0.1:34631/library/busybox:1.35
      imageID: 127.0.0.1:34631/library/busybox@sha256:a53229e79ee8973a47086410a08c0f0ba5534b37522193ca8daa40bef7493460
      lastState: {}
      name: check
      ready: false
      resources:
        limits:
          memory: 24Mi
        requests:
          memory: 24Mi
      restartCount: 0
      started: false
      state:
        terminated:
          containerID: containerd://05fa9697cc78b0beddf0c52ec82b084e71293f6c1045ada27341390f4edc5624
          exitCode: 137
          finishedAt: "2026-12-25T07:13:35Z"
          reason: OOMKilled
          startedAt: "2026-12-25T07:13:34Z"
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-bxktw
        readOnly: true
        recursiveReadOnly: Disabled
    hostIP: 10.200.0.1
    hostIPs:
    - ip: 10.200.0.1
    observedGeneration: 1
    phase: Running
    podIP: 10.200.1.153
    podIPs:
    - ip: 10.200.1.153
    qosClass: Burstable
    startTime: "2026-12-25T07:13:33Z"
