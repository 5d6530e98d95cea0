---
apiVersion: v1
count: 1
eventTime: null
firstTimestamp: "2026-12-25T19:39:22Z"
involvedObject:
  apiVersion: batch/v1
  kind: Job
  name: fails-mh3wtmy7
  namespace: released-sample
  resourceVersion: "6738"
  uid: 809bdba6-2938-4c95-a91b-f6dd17569891
kind: Event
lastTimestamp: "2026-12-25T19:39:22Z"
message: 'Created pod: fails-mh3wtmy7-xpgsb'
metadata:
  creationTimestamp: "2026-12-25T19:39:22Z"
  name: fails-mh3wtmy7.18f49670e307c8ee
  namespace: released-sample
  resourceVersion: "6752"
  uid: b6142d82-6087-4ba2-a505-42d8bedc7518
reason: SuccessfulCreate
reportingComponent: job-controller
reportingInstance: ""
source:
  component: job-controller
type: Normal
---
action: Binding
apiVersion: v1
eventTime: "2026-12-25T19:39:22.994818Z"
firstTimestamp: null
involvedObject:
  apiVersion: v1
  kind: Pod
  name: fails-mh3wtmy7-xpgsb
  namespace: released-sample
  resourceVersion: "6742"
  uid: ffff57e1-d0a6-40b5-aa01-73053bb018aa
kind: Event
lastTimestamp: null
message: Successfully assigned released-sample/fails-mh3wtmy7-xpgsb to verify-test
metadata:
  creationTimestamp: "2026-12-25T19:39:23Z"
  name: fails-mh3wtmy7-xpgsb.18f49670ed9f9779
  namespace: released-sample
  resourceVersion: "6762"
  uid: 9ffb5796-1793-4f72-a772-07461db911a7
reason: Scheduled
reportingComponent: default-scheduler
reportingInstance: default-scheduler-vm
source: {}
type: Normal
---
apiVersion: v1
count: 1
eventTime: null
firstTimestamp: "2026-12-25T19:39:27Z"
involvedObject:
  apiVersion: v1
  fieldPath: spec.containers{fails}
  kind: Pod
  name: fails-mh3wtmy7-xpgsb
  namespace: released-sample
  resourceVersion: "6749"
  uid: ffff57e1-d0a6-40b5-aa01-73053bb018aa
kind: Event
lastTimestamp: "2026-12-25T19:39:27Z"
message: Container image "busybox:1.35" already present on machine
metadata:
  creationTimestamp: "2026-12-25T19:39:27Z"
  name: fails-mh3wtmy7-xpgsb.18f4967201caeecb
  namespace: released-sample
  resourceVersion: "6875"
  uid: 56005c4d-b67d-4c32-915c-e54194b38331
reason: Pulled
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
  fieldPath: spec.containers{fails}
  kind: Pod
  name: fails-mh3wtmy7-xpgsb
  namespace: released-sample
  resourceVersion: "6749"
  uid: ffff57e1-d0a6-40b5-aa01-73053bb018aa
kind: Event
lastTimestamp: "2026-12-25T19:39:27Z"
message: 'Created container: fails'
metadata:
  creationTimestamp: "2026-12-25T19:39:27Z"
  name: fails-mh3wtmy7-xpgsb.18f496721553d2c5
  namespace: released-sample
  resourceVersion: "6880"
  uid: bc30abf5-bb47-4634-8ed7-751c846f36e7
reason: Created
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
firstTimestamp: "2026-12-25T19:39:29Z"
involvedObject:
  apiVersion: v1
  fieldPath: spec.containers{fails}
  kind: Pod
  name: fails-mh3wtmy7-xpgsb
  namespace: released-sample
  resourceVersion: "6749"
  uid: ffff57e1-d0a6-40b5-aa01-73053bb018aa
kind: Event
lastTimestamp: "2026-12-25T19:39:29Z"
message: Started container fails
metadata:
  creationTimestamp: "2026-12-25T19:39:29Z"
  name: fails-mh3wtmy7-xpgsb.18f4967259c4e440
  namespace: released-sample
  resourceVersion: "6911"
  uid: 228af19f-dc3f-48c9-8bb1-a43b94f3d80d
reason: Started
reportingComponent: kubelet
reportingInstance: verify-test
source:
  component: kubelet
  host: verify-test
type: Normal
