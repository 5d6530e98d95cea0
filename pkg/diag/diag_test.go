package diag_test

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/result"
)

// fixture is a state of a Job whose test is the container "check", and the code that it must get.
type fixture struct {
	Code      string
	Node      string
	LastLines []string
	Job       batchv1.Job
	Pod       *corev1.Pod
	Events    []*corev1.Event
	Siblings  diag.Siblings
}

func (f fixture) diagnose() *result.Diagnosis {
	facts := diag.Facts{Job: &f.Job, Pod: f.Pod, Events: f.Events, Main: []string{"check"}, Siblings: f.Siblings}
	if f.Pod == nil {
		return diag.Blocked(facts)
	}
	d := cmp.Or(diag.Disrupted(facts, false), diag.Blocked(facts))
	for _, container := range slices.Concat(f.Pod.Spec.InitContainers, f.Pod.Spec.Containers) {
		if exit, exited := diag.ExitOf(facts, container.Name, f.LastLines); exited && !exit.Clean() && container.RestartPolicy == nil {
			return cmp.Or(diag.Disrupted(facts, false), diag.Judge(exit).Diagnosis)
		}
	}
	return d
}

func read[T any](t *testing.T, path string) T {
	t.Helper()
	var value T
	data, err := os.ReadFile(path)
	if err == nil {
		err = yaml.Unmarshal(data, &value)
	}
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func TestEveryRule(t *testing.T) {
	covered := map[string]bool{}
	check := func(name, code string, d *result.Diagnosis) {
		t.Helper()
		if covered[code] = true; d == nil && code == "" {
			return
		}
		if d == nil || d.Code != code || d.Cause == "" || strings.Contains(d.Cause, "\n") || strings.Contains(d.Cause, `""`) {
			t.Errorf("%s: got %+v, want a whole %s", name, d, code)
		}
	}

	// `make fixtures` captures these from a real cluster.
	captured, _ := filepath.Glob("testdata/captured/*.yaml")
	for _, path := range captured {
		f := read[fixture](t, path)
		check(path, f.Code, f.diagnose())
	}
	for name, f := range read[map[string]fixture](t, "testdata/written.yaml") {
		d := f.diagnose()
		if check(name, f.Code, d); d != nil && d.Node != f.Node {
			t.Errorf("%s: blames node %q, want %q", name, d.Node, f.Node)
		}
	}
	for message, code := range runtimeMessages() {
		check(message, code, diag.Pull("app:1", "check", message))
	}
	for code, err := range apiErrors() {
		check(err.Error(), code, diag.Refused("create the Job", err, diag.Siblings{HaveJobs: true}))
	}
	for code, ending := range map[string]diag.Ending{
		"timeout": {Timeout: time.Second}, "job-deadline": {Deadline: time.Second}, "job-deleted": {JobDeleted: true},
		"job-failed": {JobFailure: &batchv1.JobCondition{Reason: "New"}}, "result-unobserved": {}, "container-stopped": {Stopped: true},
	} {
		check(code, code, diag.Ended(ending, diag.Facts{}))
	}
	for code, object := range map[string]diag.Unready{
		"object-missing": {Missing: true}, "object-failed": {Failed: true}, "service-no-endpoints": {Service: true}, "not-ready": {},
		"object-degraded": {Degraded: true},
	} {
		check(code, code, diag.NotReady(object))
	}
	for code, stage := range map[string]diag.Stage{"build-failed": diag.Build, "deploy-failed": diag.Deploy, "step-failed": diag.Step} {
		check(code, code, diag.StageFailed(stage, "no"))
	}
	for code, pod := range map[string]diag.Stale{
		"stale-pod-stopping":   {Description: "a pod", Stopping: true, OtherImage: true, AsDeployed: true},
		"other-image-deployed": {Description: "a pod", OtherImage: true, AsDeployed: true},
		"leftover-in-use":      {Description: "a pod", LeftOver: true},
		"stale-pod":            {Description: "a pod", OtherImage: true},
	} {
		check(code, code, diag.StalePod(pod))
	}
	for code, trouble := range map[string]diag.CheckTrouble{
		"check-pending": diag.CheckPending, "check-unmet": diag.CheckUnmet, "check-broken": diag.CheckBroken,
		"check-invalid": diag.CheckInvalid, "check-not-made": diag.CheckNotMade,
	} {
		check(code, code, diag.Checked(diag.Check{Trouble: trouble, Finding: "it differs"}).Diagnosis)
	}
	for code, breach := range map[string]diag.Breach{
		"application-rule": {Rule: "it crashed"}, "service-not-ready": {Service: "db"}, "cases-failed": {HasFailedCases: true}, "no-cases": {},
	} {
		check(code, code, diag.Breached(breach))
	}
	check("a crash", "crashed", diag.Crashed(diag.Exit{Subject: "it", Code: 1}))
	check("new files that crash", "synced-process-ended", diag.SyncedProcessEnded("it exited"))
	check("new files that are slow", "synced-not-ready", diag.SyncedNotReady("it has not started"))
	check("a rival", "application-replaced", diag.ApplicationReplaced("it was changed"))
	check("no engine", "docker-unreachable", diag.EngineRefused(diag.EngineCall{Action: "pull", Unreachable: true}))
	check("a refusal", "docker-refused", diag.EngineRefused(diag.EngineCall{Action: "create it", Message: "no"}))
	check("no injector", "mesh-injector-missing", diag.InjectorDown(diag.Injector{Namespace: "n"}))
	check("unready injector", "mesh-injector-unready", diag.InjectorDown(diag.Injector{Namespace: "n", Unready: []string{"pod"}}))

	listed := map[string]bool{}
	for _, section := range diag.Catalogue() {
		for _, rule := range section.Rules {
			if !covered[rule.Code] || listed[rule.Code] {
				t.Errorf("%s is untested, or listed twice", rule.Code)
			}
			listed[rule.Code] = true
		}
	}
}

// runtimeMessages are worded as CRI-O and Docker word them, or are traps for a careless match.
func runtimeMessages() map[string]string {
	return map[string]string{
		"no image found in manifest list for architecture arm64":            "image-wrong-platform",
		"no matching manifest for linux/arm64 in the manifest list entries": "image-wrong-platform",
		"reading manifest 1 in quay.io/app: manifest unknown":               "image-not-found",
		"requested access to the resource is denied":                        "image-denied",
		"pull access denied for app, repository does not exist":             "image-denied",
		"toomanyrequests: You have reached your pull rate limit":            "image-throttled",
		"pull QPS exceeded": "image-throttled",
		"failed to authorize: dial tcp: lookup auth.example: no such host":              "image-registry-unreachable",
		"net/http: TLS handshake timeout":                                               "image-registry-unreachable",
		"http: server gave HTTP response to HTTPS client":                               "image-tls",
		"short name mode is enforcing, but image name app returns ambiguous list":       "image-name-invalid",
		`failed to resolve reference "r/app@sha256:401429": r/app@sha256:40: not found`: "image-not-found",
		`failed to resolve reference "r/x509:1": r/x509:1: not found`:                   "image-not-found",
		"write /var/lib/containerd/x: no space left on device":                          "node-disk-full",
		"parent snapshot sha256:1 does not exist: not found":                            "image-store-incomplete",
		"something new": "image-pull-failed",
	}
}

func apiErrors() map[string]error {
	status := func(code int32, message string) error {
		return &apierrors.StatusError{ErrStatus: metav1.Status{Code: code, Message: message}}
	}
	return map[string]error{
		"login-pending":         errors.New(diag.LoginPending + ": kubelogin"),
		"credentials-rejected":  status(401, "Unauthorized"),
		"forbidden":             status(403, `jobs.batch is forbidden: User "ci" cannot create resource "jobs" in API group "batch" in the namespace "a"`),
		"server-untrusted":      errors.New("tls: failed to verify certificate: x509: certificate signed by unknown authority"),
		"server-unreachable":    errors.New("dial tcp 127.0.0.1:1: connect: connection refused"),
		"server-unavailable":    status(503, "the server is currently unable to handle the request"),
		"request-refused":       status(422, `Job.batch "a" is invalid: spec.completions: Invalid value: -1`),
		"namespace-missing":     status(404, `namespaces "a" not found`),
		"namespace-terminating": status(403, "unable to create new content in namespace a because it is being terminated"),
		"quota-queued":          status(403, "exceeded quota: q, requested: count/jobs.batch=1, used: count/jobs.batch=1, limited: count/jobs.batch=1"),
		"quota-unknown":         status(403, "status unknown for quota: q, resources: count/jobs.batch"),
		"webhook-denied":        status(422, "ValidatingAdmissionPolicy 'p' with binding 'b' denied request: no"),
	}
}

func TestAnUnknownCauseShowsTheRawReasonAndWarnings(t *testing.T) {
	d := read[map[string]fixture](t, "testdata/written.yaml")["a reason of the future"].diagnose()
	if !strings.Contains(d.Cause, "QuantumError") || !slices.Equal(d.Evidence, []string{"decohered", "Entangled: see above"}) {
		t.Errorf("got %+v", d)
	}
}
