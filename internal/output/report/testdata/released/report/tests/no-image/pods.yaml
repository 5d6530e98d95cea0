---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    verify/owner: v1 0123456789abcdef 17570 172173
  creationTimestamp: "2026-12-25T19:39:22Z"
  finalizers:
  - batch.kubernetes.io/job-tracking
  generateName: no-image-36j4qbfk-
  generation: 1
  labels:
    app.kubernetes.io/managed-by: verify
    batch.kubernetes.io/controller-uid: 7289b0c8-03f4-445e-b016-227b95a9f993
    batch.kubernetes.io/job-name: no-image-36j4qbfk
    controller-uid: 7289b0c8-03f4-445e-b016-227b95a9f993
    job-name: no-image-36j4qbfk
    skaffold.dev/run-id: sample
    verify/run-id: sample
  name: no-image-36j4qbfk-krxrw
  namespace: released-sample
  ownerReferences:
  - apiVersion: batch/v1
    blockOwnerDeletion: true
    controller: true
    kind: Job
    name: no-image-36j4qbfk
    uid: 7289b0c8-03f4-445e-b016-227b95a9f993
  resourceVersion: "6869"
  uid: 2b5534fa-0f94-4066-9bda-5ebaedca1319
spec:
  containers:
  - image: localhost:5000/library/busybox:nope
    imagePullPolicy: IfNotPresent
    name: no-image
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-wsbw2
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
  - name: kube-api-access-wsbw2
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
    lastTransitionTime: "2026-12-25T19:39:27Z"
    observedGeneration: 1
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2026-12-25T19:39:23Z"
    observedGeneration: 1
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2026-12-25T19:39:23Z"
    message: 'containers with unready status: [no-image]'
    observedGeneration: 1
    reason: ContainersNotReady
    status: "False"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2026-12-25T19:39:23Z"
    message: 'containers with unready status: [no-image]'
    observedGeneration: 1
    reason: ContainersNotReady
    status: "False"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2026-12-25T19:39:22Z"
    observedGeneration: 1
    status: "True"
    type: PodScheduled
  containerStatuses:
  - image: localhost:5000/library/busybox:nope
    imageID: ""
    lastState: {}
    name: no-image
    ready: false
    restartCount: 0
    started: false
    state:
      waiting:
        message: 'rpc error: code = NotFound desc = failed to pull and unpack image
          "localhost:5000/library/busybox:nope": failed to resolve reference "localhost:5000/library/busybox:nope":
          localhost:5000/library/busybox:nope: not found'
        reason: ErrImagePull
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-wsbw2
      readOnly: true
      recursiveReadOnly: Disabled
  hostIP: 10.200.0.1
  hostIPs:
  - ip: 10.200.0.1
  observedGeneration: 1
  phase: Pending
  podIP: 10.200.0.176
  podIPs:
  - ip: 10.200.0.176
  qosClass: BestEffort
  startTime: "2026-12-25T19:39:23Z"
