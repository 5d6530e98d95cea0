code: kubelet-silent
events:
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:22Z"
  involvedObject:
    apiVersion: batch/v1
    kind: Job
    name: check-q4fb76mb
    namespace: verify-test-dwd7j
    resourceVersion: "12073"
    uid: 112ee92d-72da-4591-9e4c-c52d445a9eed
  lastTimestamp: "2026-12-25T07:13:22Z"
  message: 'Created pod: check-q4fb76mb-q7shh'
  metadata:
    name: check-q4fb76mb.18f46dbb41c0f962
    namespace: verify-test-dwd7j
    resourceVersion: "12075"
    uid: d697f734-d3c5-4efd-b46c-e6bb054f221f
  reason: SuccessfulCreate
  reportingComponent: job-controller
  reportingInstance: ""
  source:
    component: job-controller
  type: Normal
job:
  metadata:
    name: check-q4fb76mb
    namespace: verify-test-dwd7j
    resourceVersion: "12076"
    uid: 112ee92d-72da-4591-9e4c-c52d445a9eed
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
    startTime: "2026-12-25T07:13:22Z"
    terminating: 0
    uncountedTerminatedPods: {}
pod:
  metadata:
    name: check-q4fb76mb-q7shh
    namespace: verify-test-dwd7j
    resourceVersion: "12074"
    uid: 73575758-c297-4ba1-926a-70a123c92e0f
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
        name: kube-api-access-2x4rt
        readOnly: true
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    nodeName: absent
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
    - name: kube-api-access-2x4rt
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
    phase: Pending
    qosClass: BestEffort
