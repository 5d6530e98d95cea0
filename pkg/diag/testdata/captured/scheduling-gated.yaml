code: scheduling-gated
events:
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:27Z"
  involvedObject:
    apiVersion: batch/v1
    kind: Job
    name: check-hdwaegh3
    namespace: verify-test-npntb
    resourceVersion: "12224"
    uid: a49aa611-777c-4bfd-bb91-983cfbdb9930
  lastTimestamp: "2026-12-25T07:13:27Z"
  message: 'Created pod: check-hdwaegh3-qb9jq'
  metadata:
    name: check-hdwaegh3.18f46dbc650dd71b
    namespace: verify-test-npntb
    resourceVersion: "12226"
    uid: d592feb6-8b95-49c7-90e3-3d16ba3a92b8
  reason: SuccessfulCreate
  reportingComponent: job-controller
  reportingInstance: ""
  source:
    component: job-controller
  type: Normal
job:
  metadata:
    name: check-hdwaegh3
    namespace: verify-test-npntb
    resourceVersion: "12227"
    uid: a49aa611-777c-4bfd-bb91-983cfbdb9930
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
    startTime: "2026-12-25T07:13:27Z"
    terminating: 0
    uncountedTerminatedPods: {}
pod:
  metadata:
    name: check-hdwaegh3-qb9jq
    namespace: verify-test-npntb
    resourceVersion: "12225"
    uid: 0771a51c-a87b-4269-b51e-a26749a89738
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
        name: kube-api-access-2ws75
        readOnly: true
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Never
    schedulerName: default-scheduler
    schedulingGates:
    - name: example.com/gate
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
    - name: kube-api-access-2ws75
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
      lastTransitionTime: "2026-12-25T07:13:27Z"
      message: Scheduling is blocked due to non-empty scheduling gates
      reason: SchedulingGated
      status: "False"
      type: PodScheduled
    phase: Pending
    qosClass: BestEffort
