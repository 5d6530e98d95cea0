// Package k8sjob runs a test as a Kubernetes Job. Compose turns a Spec into a
// Plan without touching a cluster; a Runner creates the Job, streams its logs,
// judges it and force-deletes it.
package k8sjob
