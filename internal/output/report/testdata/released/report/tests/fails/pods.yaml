---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    verify/owner: v1 0123456789abcdef 17570 172173
  creationTimestamp: "2026-12-25T19:39:22Z"
  finalizers:
  - batch.kubernetes.io/job-tracking
  generateName: fails-mh3wtmy7-
  generation: 1
  labels:
    app.kubernetes.io/managed-by: verify
    batch.kubernetes.io/controller-uid: 809bdba6-2938-4c95-a91b-f6dd17569891
    batch.kubernetes.io/job-name: fails-mh3wtmy7
    controller-uid: 809bdba6-2938-4c95-a91b-f6dd17569891
    job-name: fails-mh3wtmy7
    skaffold.dev/run-id: sample
    verify/run-id: sample
  name: fails-mh3wtmy7-xpgsb
  namespace: released-sample
  ownerReferences:
  - apiVersion: batch/v1
    blockOwnerDeletion: true
    controller: true
    kind: Job
    name: fails-mh3wtmy7
    uid: 809bdba6-2938-4c95-a91b-f6dd17569891
  resourceVersion: "6986"
  uid: ffff57e1-d0a6-40b5-aa01-73053bb018aa
spec:
  containers:
  - command:
    - sh
    - -c
    - echo 41 is not 42; sleep 3; exit 1
    image: busybox:1.35
    imagePullPolicy: IfNotPresent
    name: fails
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-7vn4b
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
  - name: kube-api-access-7vn4b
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
    lastTransitionTime: "2026-12-25T19:39:30Z"
    observedGeneration: 1
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2026-12-25T19:39:23Z"
    observedGeneration: 1
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2026-12-25T19:39:33Z"
    observedGeneration: 1
    reason: PodFailed
    status: "False"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2026-12-25T19:39:33Z"
    observedGeneration: 1
    reason: PodFailed
    status: "False"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2026-12-25T19:39:22Z"
    observedGeneration: 1
    status: "True"
    type: PodScheduled
  containerStatuses:
  - containerID: containerd://3fb84e9c81686c7bf794441907f19cb3d026d38184cd82ef39f4e4701d484a6d
    image: docker.io/library/busybox:1.35
    imageID: docker.io/library/busybox@sha256:5ff63c571828df4e892ad796046b8a6352b0893dfaa41fe4b18526a68097d358
    lastState: {}
    name: fails
    ready: false
    resources: {}
    restartCount: 0
    started: false
    state:
      terminated:
        containerID: containerd://3fb84e9c81686c7bf794441907f19cb3d026d38184cd82ef39f4e4701d484a6d
        exitCode: 1
        finishedAt: "2026-12-25T19:39:31Z"
        reason: Error
        startedAt: "2026-12-25T19:39:29Z"
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-7vn4b
      readOnly: true
      recursiveReadOnly: Disabled
  hostIP: 10.200.0.1
  hostIPs:
  - ip: 10.200.0.1
  observedGeneration: 1
  phase: Running
  podIP: 10.200.0.180
  podIPs:
  - ip: 10.200.0.180
  qosClass: BestEffort
  startTime: "2026-12-25T19:39:23Z"
