code: claim-missing
events:
- action: Scheduling
  eventTime: "2026-12-25T07:13:36.718296Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: check-xx4stjot-86wmm
    namespace: verify-test-8vvkb
    resourceVersion: "12575"
    uid: 0681fe69-aa26-4511-bcfc-88482f9b6124
  lastTimestamp: null
  message: '0/1 nodes are available: persistentvolumeclaim "fixtures" not found. not
    found'
  metadata:
    name: check-xx4stjot-86wmm.18f46dbe9fb4a5c7
    namespace: verify-test-8vvkb
    resourceVersion: "12577"
    uid: cff92f7a-3212-42f0-bb42-0288d1184226
  reason: FailedScheduling
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-vm
  source: {}
  type: Warning
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:36Z"
  involvedObject:
    apiVersion: batch/v1
    kind: Job
    name: check-xx4stjot
    namespace: verify-test-8vvkb
    resourceVersion: "12573"
    uid: d005b5aa-eb72-4ff9-8709-4096c78a1f52
  lastTimestamp: "2026-12-25T07:13:36Z"
  message: 'Created pod: check-xx4stjot-86wmm'
  metadata:
    name: check-xx4stjot.18f46dbe9fa2d694
    namespace: verify-test-8vvkb
    resourceVersion: "12579"
    uid: 9f4d3038-abe9-4a02-942d-ba78aa466ef2
  reason: SuccessfulCreate
  reportingComponent: job-controller
  reportingInstance: ""
  source:
    component: job-controller
  type: Normal
job:
  metadata:
    name: check-xx4stjot
    namespace: verify-test-8vvkb
    resourceVersion: "12578"
    uid: d005b5aa-eb72-4ff9-8709-4096c78a1f52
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
    startTime: "2026-12-25T07:13:36Z"
    terminating: 0
    uncountedTerminatedPods: {}
pod:
  metadata:
    name: check-xx4stjot-86wmm
    namespace: verify-test-8vvkb
    resourceVersion: "12576"
    uid: 0681fe69-aa26-4511-bcfc-88482f9b6124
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
        name: kube-api-access-mkdwp
        readOnly: true
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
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
      persistentVolumeClaim:
        claimName: fixtures
    - name: kube-api-access-mkdwp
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
      lastTransitionTime: "2026-12-25T07:13:36Z"
      message: '0/1 nodes are available: persistentvolumeclaim "fixtures" not found.
        not found'
      observedGeneration: 1
      reason: Unschedulable
      status: "False"
      type: PodScheduled
    phase: Pending
    qosClass: BestEffort
