code: pod-stopped
events:
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:24Z"
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: check-fbvednuc-77txp
    namespace: verify-test-nj9rj
    resourceVersion: "12135"
    uid: ed61a134-c9d2-40ae-b9fa-ed8daa8c59a2
  lastTimestamp: "2026-12-25T07:13:24Z"
  message: 'forbidden sysctl: "kernel.msgmax" not allowlisted'
  metadata:
    name: check-fbvednuc-77txp.18f46dbbcc2a829b
    namespace: verify-test-nj9rj
    resourceVersion: "12139"
    uid: c99d9b1a-d72d-4366-8f98-cd2276843798
  reason: SysctlForbidden
  reportingComponent: kubelet
  reportingInstance: verify-test
  source:
    component: kubelet
    host: verify-test
  type: Warning
- action: Binding
  eventTime: "2026-12-25T07:13:24.580121Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: check-fbvednuc-77txp
    namespace: verify-test-nj9rj
    resourceVersion: "12134"
    uid: ed61a134-c9d2-40ae-b9fa-ed8daa8c59a2
  lastTimestamp: null
  message: Successfully assigned verify-test-nj9rj/check-fbvednuc-77txp to verify-test
  metadata:
    name: check-fbvednuc-77txp.18f46dbbcc36f1cb
    namespace: verify-test-nj9rj
    resourceVersion: "12138"
    uid: c64645da-9428-4530-ab7b-8266c012f26f
  reason: Scheduled
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-vm
  source: {}
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:24Z"
  involvedObject:
    apiVersion: batch/v1
    kind: Job
    name: check-fbvednuc
    namespace: verify-test-nj9rj
    resourceVersion: "12133"
    uid: d739793a-c7e0-4cd9-8e5d-237422c78d8d
  lastTimestamp: "2026-12-25T07:13:24Z"
  message: 'Created pod: check-fbvednuc-77txp'
  metadata:
    name: check-fbvednuc.18f46dbbcbdc8bbf
    namespace: verify-test-nj9rj
    resourceVersion: "12136"
    uid: 0cf6643a-b6b1-49c7-91ec-5e4976abf05d
  reason: SuccessfulCreate
  reportingComponent: job-controller
  reportingInstance: ""
  source:
    component: job-controller
  type: Normal
job:
  metadata:
    name: check-fbvednuc
    namespace: verify-test-nj9rj
    resourceVersion: "12137"
    uid: d739793a-c7e0-4cd9-8e5d-237422c78d8d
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
    startTime: "2026-12-25T07:13:24Z"
    terminating: 0
    uncountedTerminatedPods: {}
pod:
  metadata:
    name: check-fbvednuc-77txp
    namespace: verify-test-nj9rj
    resourceVersion: "12140"
    uid: ed61a134-c9d2-40ae-b9fa-ed8daa8c59a2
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
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-h7wr4
        readOnly: true
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    nodeName: verify-test
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Never
    schedulerName: default-scheduler
    securityContext:
      sysctls:
      - name: kernel.msgmax
        value: "1"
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
    - name: kube-api-access-h7wr4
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
    message: 'Pod was rejected: forbidden sysctl: "kernel.msgmax" not allowlisted'
    observedGeneration: 1
    phase: Failed
    qosClass: BestEffort
    reason: SysctlForbidden
    startTime: "2026-12-25T07:13:24Z"
