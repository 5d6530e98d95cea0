code: claim-unbound
events:
- action: Scheduling
  eventTime: "2026-12-25T07:13:32.602442Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: check-oj4uz2wu-txlcz
    namespace: verify-test-cqrh4
    resourceVersion: "12404"
    uid: 2210d945-049e-47f5-8bf8-80e9f2f7a0e1
  lastTimestamp: null
  message: '0/1 nodes are available: pod has unbound immediate PersistentVolumeClaims.
    not found'
  metadata:
    name: check-oj4uz2wu-txlcz.18f46dbdaa61b4c5
    namespace: verify-test-cqrh4
    resourceVersion: "12408"
    uid: 069e8bf1-008e-4624-a070-705c4fa10006
  reason: FailedScheduling
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-vm
  source: {}
  type: Warning
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:32Z"
  involvedObject:
    apiVersion: batch/v1
    kind: Job
    name: check-oj4uz2wu
    namespace: verify-test-cqrh4
    resourceVersion: "12403"
    uid: a41896a1-5b2f-4748-8987-bff04f10c38f
  lastTimestamp: "2026-12-25T07:13:32Z"
  message: 'Created pod: check-oj4uz2wu-txlcz'
  metadata:
    name: check-oj4uz2wu.18f46dbdaa725a8a
    namespace: verify-test-cqrh4
    resourceVersion: "12407"
    uid: 7ae91ce3-3e88-470a-ba07-7aca5d420892
  reason: SuccessfulCreate
  reportingComponent: job-controller
  reportingInstance: ""
  source:
    component: job-controller
  type: Normal
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:32Z"
  involvedObject:
    apiVersion: v1
    kind: PersistentVolumeClaim
    name: fixtures
    namespace: verify-test-cqrh4
    resourceVersion: "12401"
    uid: e7aa8ece-e58e-4fcc-8f85-9d2044986a13
  lastTimestamp: "2026-12-25T07:13:32Z"
  message: no persistent volumes available for this claim and no storage class is
    set
  metadata:
    name: fixtures.18f46dbda7da70a0
    namespace: verify-test-cqrh4
    resourceVersion: "12402"
    uid: b179eefb-ec0b-42bc-abe7-c20c22b865ac
  reason: FailedBinding
  reportingComponent: persistentvolume-controller
  reportingInstance: ""
  source:
    component: persistentvolume-controller
  type: Normal
job:
  metadata:
    name: check-oj4uz2wu
    namespace: verify-test-cqrh4
    resourceVersion: "12406"
    uid: a41896a1-5b2f-4748-8987-bff04f10c38f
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
    startTime: "2026-12-25T07:13:32Z"
    terminating: 0
    uncountedTerminatedPods: {}
pod:
  metadata:
    name: check-oj4uz2wu-txlcz
    namespace: verify-test-cqrh4
    resourceVersion: "12405"
    uid: 2210d945-049e-47f5-8bf8-80e9f2f7a0e1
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
        name: kube-api-access-dg6rg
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
    - name: kube-api-access-dg6rg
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
      lastTransitionTime: "2026-12-25T07:13:32Z"
      message: '0/1 nodes are available: pod has unbound immediate PersistentVolumeClaims.
        not found'
      observedGeneration: 1
      reason: Unschedulable
      status: "False"
      type: PodScheduled
    phase: Pending
    qosClass: BestEffort
