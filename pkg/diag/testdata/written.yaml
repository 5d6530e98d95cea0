# States that the test cluster cannot be made to hold still in, written from the
# field names and messages of Kubernetes and its autoscaler.
a healthy test:
  pod:
    spec: &placed {nodeName: node-1, containers: [{name: check, image: app}]}
    status: {containerStatuses: [{name: check, state: {running: {}}}]}
held by Kueue:
  code: job-queued
  job: {metadata: {labels: {kueue.x-k8s.io/queue-name: ci}}, spec: {suspend: true}}
between attempts:
  code: pod-awaited
  job: {status: {failed: 1}}
a refusal that was overcome:
  code: pod-not-created
  events:
    - {reason: SuccessfulCreate, metadata: {resourceVersion: "10"}}
    - {reason: FailedCreate, metadata: {resourceVersion: "9"}, message: "exceeded quota: q, requested: pods=1, used: pods=1, limited: pods=1"}
an invalid pod:
  code: pod-invalid
  events: [{reason: FailedCreate, message: 'Error creating: Pod "a" is invalid: spec.containers[0].resources.requests: Invalid value'}]
scaling up:
  code: autoscaling
  pod: &full
    status: {conditions: [{type: PodScheduled, message: "0/3 nodes are available: 3 Insufficient cpu. preemption: 3 node(s) had taint"}]}
  events: [&up {reason: TriggeredScaleUp, message: pod triggered scale-up, lastTimestamp: "2026-01-01T00:00:00Z"}]
only a sibling was told of the new node:
  code: autoscaling
  pod: *full
  siblings: {awaitNewNode: true}
Karpenter has a node only for its sibling:
  code: unschedulable-resources
  pod: *full
  siblings: {awaitNewNode: true}
  events: [{reason: FailedScheduling, message: "Failed to schedule pod, no instance type has enough resources"}]
the autoscaler gave up:
  code: unschedulable-resources
  pod: *full
  events: [{reason: NotTriggerScaleUp, message: max node group size reached, lastTimestamp: "2026-01-01T00:01:00Z"}, *up]
behind its siblings:
  code: capacity-queued
  pod: *full
  siblings: {haveNodes: true}
nominated:
  code: preempting
  pod: {status: {nominatedNodeName: node-1}}
no nodes:
  code: unschedulable
  pod: {status: {conditions: [{type: PodScheduled, message: no nodes available to schedule pods}]}}
a bad signature:
  code: image-signature
  pod: {spec: *placed, status: {containerStatuses: [{name: check, state: {waiting: {reason: SignatureValidationFailed}}}]}}
an old kubelet's back-off:
  code: image-not-found
  pod: &backoff {spec: *placed, status: {startTime: &began "2026-01-01T00:00:00Z", containerStatuses: [{name: check, state: {waiting: {reason: ImagePullBackOff, message: Back-off}}}]}}
  events: [{reason: Failed, message: 'Failed to pull image "app": app: not found', involvedObject: &check {fieldPath: "spec.containers{check}"}}]
a load that was lost:
  code: image-not-loaded
  node: n1
  pod:
    spec: {nodeName: n1, containers: [{name: check, image: &loaded "app:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef", imagePullPolicy: IfNotPresent}]}
    status: &denied {startTime: *began, containerStatuses: [{name: check, state: {waiting: {reason: ErrImagePull, message: pull access denied}}}]}
a loaded image that is pulled anyway:
  code: image-local-pull-always
  pod: {spec: {nodeName: n1, containers: [{name: check, image: *loaded, imagePullPolicy: Always}]}, status: *denied}
pulling again:
  code: image-pulling
  pod: *backoff
  events:
    - {reason: Failed, message: 'Failed to pull image "app": 429 Too Many Requests', involvedObject: *check, lastTimestamp: *began}
    - {reason: Pulling, message: Pulling image "app", involvedObject: *check, lastTimestamp: "2026-01-01T00:00:10Z"}
a mount that has healed:
  code: image-pulling
  pod: &creating {spec: *placed, status: {startTime: *began, containerStatuses: [{name: check, state: {waiting: {reason: ContainerCreating}}}]}}
  events: [{reason: FailedMount, message: 'secret "a" not found'}, {reason: Pulling, involvedObject: *check}]
another pod's fault:
  code: starting
  pod: *creating
  events: [{reason: FailedMount, message: 'secret "a" not found', involvedObject: {uid: other}}]
no network plugin:
  code: network-failed
  node: node-1
  pod: *creating
  events: [{reason: NetworkNotReady, message: "network is not ready: cni plugin not initialized"}]
no command:
  code: command-unset
  pod: {spec: *placed, status: {containerStatuses: [{name: check, state: {waiting: {reason: CreateContainerError, message: "failed to generate spec: no command specified"}}}]}}
a reason of the future:
  code: container-blocked
  pod: {spec: *placed, status: {containerStatuses: [{name: check, state: {waiting: {reason: QuantumError, message: decohered}}}]}}
  events: [{type: Warning, reason: Entangled, message: see above}, {type: Normal, reason: Fine}]
a silent node:
  code: node-unreachable
  node: node-1
  pod:
    spec: *placed
    status:
      conditions: [{type: Ready, status: "False"}, {type: ContainersReady, status: "True"}]
      containerStatuses: [{name: check, state: {running: {}}}]
memory pressure:
  code: pod-evicted
  node: node-1
  pod: {spec: *placed, status: {phase: Failed, reason: Evicted, message: "The node was low on resource: memory."}}
preempted:
  code: pod-preempted
  pod: {spec: *placed, status: {conditions: [{type: DisruptionTarget, status: "True", reason: PreemptionByScheduler}]}}
a disruption that was called off:
  pod: {spec: *placed, status: {phase: Succeeded, conditions: [{type: DisruptionTarget, status: "False", reason: PreemptionByScheduler}]}}
a lost node:
  code: node-lost
  node: node-1
  pod: {spec: *placed, status: {conditions: [{type: DisruptionTarget, status: "True", reason: DeletionByTaintManager}]}}
deleted:
  code: pod-deleted
  pod: {metadata: {name: a, deletionTimestamp: *began}, spec: *placed}
a made-up 137:
  code: container-lost
  node: node-1
  pod: {spec: *placed, status: {containerStatuses: [{name: check, state: {terminated: {exitCode: 137, reason: ContainerStatusUnknown}}}]}}
out of the node's memory:
  code: out-of-memory
  node: node-1
  pod: {spec: *placed, status: {containerStatuses: [{name: check, state: {terminated: {exitCode: 137, reason: OOMKilled}}}]}}
