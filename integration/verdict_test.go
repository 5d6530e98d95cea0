//go:build integration

package integration

import (
	"net/http"
	"strings"
	"testing"

	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	fp "github.com/verify/verify/integration/faultproxy"
)

const indexed = "completionMode: Indexed, completions: 3, parallelism: 3"

func TestJobsWithSeveralPodsOrContainers(t *testing.T) {
	t.Parallel()
	const busybox = "image: 'busybox:1.35'"
	for name, c := range map[string]struct {
		script string
		keys   []string
		exit   int
		says   string
	}{
		"every index passes":       {"echo index $JOB_COMPLETION_INDEX", keys(jobSpec(indexed)), 0, `\[check#2\] index 2`},
		"the last index fails":     {"[ $JOB_COMPLETION_INDEX != 2 ] || { sleep 4; echo late; exit 6; }", keys(jobSpec(indexed)), 1, `exit code: +6\n.*late`},
		"completions in turn":      {"echo turn", keys(jobSpec("completions: 2")), 0, `(?s)\] turn.*\] turn`},
		"every attempt fails":      {"echo try; exit 1", keys(jobSpec("backoffLimit: 1")), 1, `(?s)\] try.*\] try`},
		"a failure policy":         {"exit 42", keys(jobSpec("backoffLimit: 5, podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [42]}}]}")), 1, `exit code: +42`},
		"a success policy":         {"[ $JOB_COMPLETION_INDEX = 0 ] || sleep 600", keys(jobSpec(indexed + ", successPolicy: {rules: [{succeededIndexes: '0'}]}")), 0, `1 passed in`},
		"a limit per index":        {"[ $JOB_COMPLETION_INDEX != 1 ]", keys(jobSpec(indexed + ", backoffLimitPerIndex: 0")), 1, `exit code: +1`},
		"restarts that never help": {"echo try; exit 3", keys(jobSpec("backoffLimit: 1, template: {spec: {restartPolicy: OnFailure}}")), 1, `exit code: +3`},
		"no pod at all":            {"true", keys(jobSpec("completions: 0")), 3, "result-unobserved"},
		"a TTL of zero":            {"echo brief", keys(jobSpec("ttlSecondsAfterFinished: 0")), 0, `\] brief`},
		"the Job's deadline":       {graceful, keys(jobSpec("activeDeadlineSeconds: 12")), 1, `failed .* job-deadline`},
		"the pod's deadline":       {graceful, keys("pod: {activeDeadlineSeconds: 12}"), 1, `failed .* job-deadline`},
		"a deadline while pending": {"true", keys("pod: {nodeSelector: {disk: none}}", jobSpec("activeDeadlineSeconds: 8")), 3, "deadline of 8s .* before it started: the pod is unschedulable"},
		"a sidecar that never ends": {
			"echo done", keys("sidecars: [db]", "pod: {containers: [{name: db, "+busybox+", command: [sleep, '600']}]}"), 0, `\[check\] done`,
		},
		"a sidecar that fails": {"sleep 3", keys("sidecars: [db]", "pod: {containers: [{name: db, "+busybox+", command: ['false']}]}"), 0, `warning: sidecar "db" exited with code 1`},
		"a second container that fails": {
			"true", keys("pod: {containers: [{name: second, " + busybox + ", command: [sh, -c, 'sleep 2; exit 9']}]}"), 1, `"second" exited with code 9`,
		},
		"a native sidecar": {
			"sleep 2", keys(nativeSidecar(`command: [sh, -c, 'trap "exit 1" TERM; echo serving; sleep 600 & wait']`), jobSpec("backoffLimit: 1")), 0, `\[db\] serving`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			p.script(c.script, c.keys...)
			p.run(c.exit).says(c.says).never("flaky")
		})
	}
}

func TestALaterPassIsFlaky(t *testing.T) {
	t.Parallel()
	const secondTimeLucky = "[ -e /data/tried ] && { echo second; sleep 5; exit 0; }; touch /data/tried; echo first; sleep 2; exit 1"
	for _, policy := range []string{"Never", "OnFailure"} {
		t.Run(policy, func(t *testing.T) {
			p := newProject(t)
			p.needsLocalNode()
			p.script(secondTimeLucky, volume("hostPath: {path: " + t.TempDir() + "}")[0], jobSpec(
				"backoffLimit: 3, template: {spec: {restartPolicy: "+policy+", containers: [{name: check, volumeMounts: [{name: data, mountPath: /data}]}]}}"))
			p.run(0).says(`1 passed \(1 flaky\)`).prints("check", "first", "second").never("missing lines")
		})
	}
}

func TestInterferenceIsNeverAPass(t *testing.T) {
	t.Parallel()
	deletePod := func(options metav1.DeleteOptions) func(*project) error {
		return func(p *project) error {
			return p.client.CoreV1().Pods(p.namespace).Delete(p.Context(), p.pods()[0].Name, options)
		}
	}
	deleteJob := func(policy metav1.DeletionPropagation) func(*project) error {
		return func(p *project) error {
			return p.client.BatchV1().Jobs(p.namespace).Delete(p.Context(), p.pods()[0].Labels["job-name"], metav1.DeleteOptions{PropagationPolicy: &policy})
		}
	}
	evict := func(p *project) error {
		return p.client.CoreV1().Pods(p.namespace).EvictV1(p.Context(), &policyv1.Eviction{ObjectMeta: metav1.ObjectMeta{Name: p.pods()[0].Name}})
	}
	for name, c := range map[string]struct {
		interfere  func(*project) error
		spec, code string
	}{
		"pod deleted":             {deletePod(metav1.DeleteOptions{}), "", "pod-deleted"},
		"pod force-deleted":       {deletePod(metav1.DeleteOptions{GracePeriodSeconds: new(int64(0))}), "", "pod-deleted"},
		"pod evicted":             {evict, "", "pod-evicted"},
		"Job deleted":             {deleteJob(metav1.DeletePropagationBackground), "", "job-deleted"},
		"Job deleted, pods first": {deleteJob(metav1.DeletePropagationForeground), "", "job-deleted"},
		"Job deleted, pod left":   {deleteJob(metav1.DeletePropagationOrphan), "", "job-deleted"},
		// With this policy the controller waits for the pod's end, and counts its exit 0 as the Job's success.
		"counted as a success": {deletePod(metav1.DeleteOptions{}), "backoffLimit: 2, podReplacementPolicy: Failed", "pod-deleted"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			p.script(graceful, jobSpec(c.spec))
			r := p.start().awaits(`\[check\] up`)
			p.check(c.interfere(p))
			r.finishes(3).diagnoses("error", c.code)
		})
	}
}

func TestPreemption(t *testing.T) {
	p := newProject(t)
	p.onlyNode()
	const port = "ports: [{containerPort: 80, hostPort: 18080}]"
	p.script(graceful, container(port))
	p.apply("{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: $NAMESPACE}, value: 1000}")
	r := p.start().awaits(`\[check\] up`)
	p.apply("{apiVersion: v1, kind: Pod, metadata: {name: urgent}, spec: {priorityClassName: $NAMESPACE, restartPolicy: Never, " +
		"containers: [{name: c, image: 'busybox:1.35', " + port + "}]}}")
	r.finishes(3).diagnoses("error", "pod-preempted")
}

func TestNodeLoss(t *testing.T) {
	p := newProject(t)
	p.script("true", "pod: {nodeName: gone}")
	p.run(3, "--patience=3m").diagnoses("error", "node-lost")
}

func TestACrashingSidecarOnlyWarns(t *testing.T) {
	p := newProject(t)
	p.script("sleep 18", nativeSidecar("command: [sh, -c, 'sleep 3; exit 1']"))
	p.run(0, "--patience=4s").says(`warning: sidecar "db" exited with code 1`)
}

func TestAKillByAHookIsSeenWithoutAnEventWatch(t *testing.T) {
	p := newProject(t)
	p.script(graceful, container("lifecycle: {postStart: {exec: {command: [sh, -c, 'sleep 2; exit 1']}}}"))
	p.through(fp.On(func(r *http.Request) bool { return fp.Watches(r) && strings.HasSuffix(r.URL.Path, "/events") }, fp.Stall()))
	p.run(3).diagnoses("error", "pod-stopped").says("PostStartHook")
}

func TestAPartlyRefusedJobSaysSo(t *testing.T) {
	p := newProject(t)
	p.quota("pods: '1'")
	p.script("sleep 600", jobSpec("completions: 2, parallelism: 2"))
	p.start().awaits(`waiting: .*quota "limits"`).signal(interrupt).finishes(130)
}
