// Package k8sjob runs a test as a Kubernetes Job.
//
// [Compose] turns a [Spec] into a [Plan] without touching a cluster. [Runner.Run] creates
// the Job, streams its logs, says what blocks it, judges it and force-deletes it. It
// rides out transient API errors, and its verdict is a pass only if it saw the containers
// exit 0 undisturbed. One [Runner] takes any number of Jobs at once, from shared watches.
//
// It needs the rights to create, get, list and delete Jobs, to list and delete pods, and
// to read their logs. examples/library, in this repository, is a whole program.
package k8sjob
