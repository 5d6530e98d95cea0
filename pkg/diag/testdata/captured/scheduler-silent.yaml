code: scheduler-silent
events:
- count: 1
  eventTime: null
  firstTimestamp: "2026-12-25T07:13:33Z"
  involvedObject:
    apiVersion: batch/v1
    kind: Job
    name: check-i5atx4wa
    namespace: verify-test-sggf8
    resourceVersion: "12443"
    uid: 0474f15a-c203-47ec-8c08-51ec722b5b37
  lastTimestamp: "2026-12-25T07:13:33Z"
  message: 'Created pod: check-i5atx4wa-skvgj'
  metadata:
    name: check-i5atx4wa.18f46dbdfd4fb56b
    namespace: verify-test-sggf8
    resourceVersion: "12445"
    uid: 528d05ec-d930-4e43-8ed4-805c6dbeb3df
  reason: SuccessfulCreate
  reportingComponent: job-controller
  reportingInstance: ""
  source:
    component: job-controller
  type: Normal
job:
  metadata:
    name: check-i5atx4wa
    namespace: verify-test-sggf8
    resourceVersion: "12446"
    uid: 0474f15a-c203-47ec-8c08-51ec722b5b37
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
    startTime: "2026-12-25T07:13:33Z"
    terminating: 0
    uncountedTerminatedPods: {}
pod:
  metadata:
    name: check-i5atx4wa-skvgj
    namespace: verify-test-sggf8
    resourceVersion: "12444"
    uid: 983a45b9-f448-4826-86da-6fe64f7da30d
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
        name: kube-api-access-bq7fc
        readOnly: true
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Never
    schedulerName: absent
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
    - name: kube-api-access-bq7fc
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
