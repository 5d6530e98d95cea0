---
action: Binding
apiVersion: v1
eventTime: "2026-12-25T19:39:22.979111Z"
firstTimestamp: null
involvedObject:
  apiVersion: v1
  kind: Pod
  name: no-image-36j4qbfk-krxrw
  namespace: released-sample
  resourceVersion: "6744"
  uid: 2b5534fa-0f94-4066-9bda-5ebaedca1319
kind: Event
lastTimestamp: null
message: Successfully assigned released-sample/no-image-36j4qbfk-krxrw to verify-test
metadata:
  creationTimestamp: "2026-12-25T19:39:22Z"
  name: no-image-36j4qbfk-krxrw.18f49670ecafe967
  namespace: released-sample
  resourceVersion: "6757"
  uid: 882eb285-916d-47a3-b955-db497602e58a
reason: Scheduled
reportingComponent: default-scheduler
reportingInstance: default-scheduler-vm
source: {}
type: Normal
---
apiVersion: v1
count: 1
eventTime: null
firstTimestamp: "2026-12-25T19:39:22Z"
involvedObject:
  apiVersion: batch/v1
  kind: Job
  name: no-image-36j4qbfk
  namespace: released-sample
  resourceVersion: "6739"
  uid: 7289b0c8-03f4-445e-b016-227b95a9f993
kind: Event
lastTimestamp: "2026-12-25T19:39:22Z"
message: 'Created pod: no-image-36j4qbfk-krxrw'
metadata:
  creationTimestamp: "2026-12-25T19:39:23Z"
  name: no-image-36j4qbfk.18f49670e3209f5c
  namespace: released-sample
  resourceVersion: "6765"
  uid: 53103aff-8d66-4f21-94bf-2ed1c478787c
reason: SuccessfulCreate
reportingComponent: job-controller
reportingInstance: ""
source:
  component: job-controller
type: Normal
---
apiVersion: v1
count: 1
eventTime: null
firstTimestamp: "2026-12-25T19:39:26Z"
involvedObject:
  apiVersion: v1
  fieldPath: spec.containers{no-image}
  kind: Pod
  name: no-image-36j4qbfk-krxrw
  namespace: released-sample
  resourceVersion: "6753"
  uid: 2b5534fa-0f94-4066-9bda-5ebaedca1319
kind: Event
lastTimestamp: "2026-12-25T19:39:26Z"
message: Pulling image "localhost:5000/library/busybox:nope"
metadata:
  creationTimestamp: "2026-12-25T19:39:26Z"
  name: no-image-36j4qbfk-krxrw.18f49671c9811648
  namespace: released-sample
  resourceVersion: "6851"
  uid: c80810e4-b545-4252-9720-69365df3c6ce
reason: Pulling
reportingComponent: kubelet
reportingInstance: verify-test
source:
  component: kubelet
  host: verify-test
type: Normal
---
apiVersion: v1
count: 1
eventTime: null
firstTimestamp: "2026-12-25T19:39:26Z"
involvedObject:
  apiVersion: v1
  fieldPath: spec.containers{no-image}
  kind: Pod
  name: no-image-36j4qbfk-krxrw
  namespace: released-sample
  resourceVersion: "6753"
  uid: 2b5534fa-0f94-4066-9bda-5ebaedca1319
kind: Event
lastTimestamp: "2026-12-25T19:39:26Z"
message: 'Failed to pull image "localhost:5000/library/busybox:nope": rpc error: code
  = NotFound desc = failed to pull and unpack image "localhost:5000/library/busybox:nope":
  failed to resolve reference "localhost:5000/library/busybox:nope": localhost:5000/library/busybox:nope:
  not found'
metadata:
  creationTimestamp: "2026-12-25T19:39:26Z"
  name: no-image-36j4qbfk-krxrw.18f49671dbff7e98
  namespace: released-sample
  resourceVersion: "6861"
  uid: 922b1e60-58cd-49cd-9fca-affbf5709c8a
reason: Failed
reportingComponent: kubelet
reportingInstance: verify-test
source:
  component: kubelet
  host: verify-test
type: Warning
---
apiVersion: v1
count: 1
eventTime: null
firstTimestamp: "2026-12-25T19:39:26Z"
involvedObject:
  apiVersion: v1
  fieldPath: spec.containers{no-image}
  kind: Pod
  name: no-image-36j4qbfk-krxrw
  namespace: released-sample
  resourceVersion: "6753"
  uid: 2b5534fa-0f94-4066-9bda-5ebaedca1319
kind: Event
lastTimestamp: "2026-12-25T19:39:26Z"
message: 'Error: ErrImagePull'
metadata:
  creationTimestamp: "2026-12-25T19:39:27Z"
  name: no-image-36j4qbfk-krxrw.18f49671dc002487
  namespace: released-sample
  resourceVersion: "6862"
  uid: c415d979-adce-4658-9752-04835c018a6c
reason: Failed
reportingComponent: kubelet
reportingInstance: verify-test
source:
  component: kubelet
  host: verify-test
type: Warning
---
apiVersion: v1
count: 1
eventTime: null
firstTimestamp: "2026-12-25T19:39:27Z"
involvedObject:
  apiVersion: v1
  fieldPath: spec.containers{no-image}
  kind: Pod
  name: no-image-36j4qbfk-krxrw
  namespace: released-sample
  resourceVersion: "6753"
  uid: 2b5534fa-0f94-4066-9bda-5ebaedca1319
kind: Event
lastTimestamp: "2026-12-25T19:39:27Z"
message: Back-off pulling image "localhost:5000/library/busybox:nope"
metadata:
  creationTimestamp: "2026-12-25T19:39:27Z"
  name: no-image-36j4qbfk-krxrw.18f49671ecc8e195
  namespace: released-sample
  resourceVersion: "6867"
  uid: 4385582d-8b2b-44ae-bb7d-a483d507996d
reason: BackOff
reportingComponent: kubelet
reportingInstance: verify-test
source:
  component: kubelet
  host: verify-test
type: Normal
---
apiVersion: v1
count: 1
eventTime: null
firstTimestamp: "2026-12-25T19:39:27Z"
involvedObject:
  apiVersion: v1
  fieldPath: spec.containers{no-image}
  kind: Pod
  name: no-image-36j4qbfk-krxrw
  namespace: released-sample
  resourceVersion: "6753"
  uid: 2b5534fa-0f94-4066-9bda-5ebaedca1319
kind: Event
lastTimestamp: "2026-12-25T19:39:27Z"
message: 'Error: ImagePullBackOff'
metadata:
  creationTimestamp: "2026-12-25T19:39:27Z"
  name: no-image-36j4qbfk-krxrw.18f49671ecc95d40
  namespace: released-sample
  resourceVersion: "6870"
  uid: d78e44b8-d823-429b-9f6b-d22045ef4d35
reason: Failed
reportingComponent: kubelet
reportingInstance: verify-test
source:
  component: kubelet
  host: verify-test
type: Warning
