package application

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/cluster/owner/marks"
	"github.com/verify/verify/internal/source/manifest"
)

func podWorkload(name, prefix, app string) *workload {
	pod := &corev1.Pod{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"},
		ObjectMeta: metav1.ObjectMeta{Name: name, GenerateName: prefix, Labels: map[string]string{"app": app}},
	}
	object := untyped(pod)
	return &workload{key: keyOf(object), object: object, pods: []*corev1.Pod{pod}}
}

func TestStrangersBehindAService(t *testing.T) {
	deployed := marks.Marks{Lifetime: marks.UntilDeleted, Project: "ours"}
	kept := marks.Marks{Lifetime: marks.ForRun, Project: "ours"}
	held := marks.Marks{Lifetime: marks.ForRun, Project: "ours", Holder: "v1 elsewhere 1 1"}
	for _, c := range []struct {
		name  string
		marks marks.Marks
		// ownApp labels the run's own pod, and prefix is the generateName of both.
		ownApp, prefix string
		// serviceFrom is "manifest" or "step".
		serviceFrom, want string
	}{
		{"someone else's", marks.Marks{}, "web", "", "manifest", "warn"},
		{"someone else's, and the Service's only pod", marks.Marks{}, "other", "", "manifest", "warn"},
		{"someone else's, exposed by a step", marks.Marks{}, "other", "", "step", "pass"},
		{"another project's", marks.Marks{Lifetime: marks.ForRun, Project: "theirs"}, "web", "web-", "manifest", "warn"},
		{"deployed", deployed, "web", "", "step", "delete"},
		{"deployed, and the Service's only pod", deployed, "other", "", "manifest", "delete"},
		{"deployed, and exposed by a step", deployed, "other", "", "step", "pass"},
		{"the same, from the run's own generateName", deployed, "other", "web-", "step", "delete"},
		{"kept", kept, "web", "", "manifest", "delete"},
		{"kept, and the Service's only pod", kept, "other", "", "step", "delete"},
		{"of a run that may be live", held, "web", "web-", "manifest", "await"},
	} {
		t.Run(c.name, func(t *testing.T) {
			web := untyped(&corev1.Service{
				TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Service"}, ObjectMeta: metav1.ObjectMeta{Name: "web"},
				Spec: corev1.ServiceSpec{Selector: map[string]string{"app": "web"}},
			})
			own, stranger := podWorkload("new", c.prefix, c.ownApp), podWorkload("old", c.prefix, "web")
			stranger.behind, stranger.maker = keyOf(web), makerOf(owner.Identity{Project: "ours"}, c.marks)
			subject := Subject{Written: []Written{
				{Key: keyOf(web), Object: web, ByDeployment: c.serviceFrom == "manifest"},
				{Key: own.key, Object: own.object},
			}}
			seen := &snapshot{workloads: []*workload{own, stranger}, objects: map[owner.Key]manifest.Object{keyOf(web): web}}

			found, got := judge(subject, seen, nil), "pass"
			if len(found.warnings) > 0 {
				got = "warn"
			}
			for _, stale := range found.stale {
				got = map[remedy]string{deleteWorkload: "delete", awaitOtherRun: "await"}[stale.remedy]
			}
			if got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestAWorkloadThatARolloutHasLeftBehindItsService(t *testing.T) {
	web := untyped(&corev1.Service{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Service"}, ObjectMeta: metav1.ObjectMeta{Name: "web"},
		Spec: corev1.ServiceSpec{Selector: map[string]string{"app": "web"}},
	})
	renamed := podWorkload("old", "", "web")
	renamed.behind = keyOf(web)
	seen := &snapshot{workloads: []*workload{renamed}, objects: map[owner.Key]manifest.Object{keyOf(web): web}}

	found := judge(Subject{Awaited: map[owner.Key][]string{keyOf(web): nil}}, seen, nil)
	if len(found.stale) != 1 || found.stale[0].reason != "is no part of the revision that was waited for" {
		t.Errorf("got %+v", found.stale)
	}
}
