package application

import (
	"regexp"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/source/manifest"
)

func setImage(manager string, at int) func(*scene) {
	return func(s *scene) {
		s.template.Containers[0].Image = oldImage
		if manager == "verify" {
			s.meta.ManagedFields = nil
		}
		s.meta.ManagedFields = append(s.meta.ManagedFields, wrote(manager, at, templatePath...))
	}
}

func setWord(manager string) func(*scene) {
	return func(s *scene) {
		s.config.Data["WORD"] = "other"
		s.writeConfig(manager, 30)
	}
}

func restart(exit corev1.ContainerStateTerminated) func(*scene) {
	return func(s *scene) { s.status().RestartCount, s.status().LastTerminationState.Terminated = 1, &exit }
}

func TestWhatHappensDuringTheTests(t *testing.T) {
	for _, c := range []struct {
		name     string
		happen   func(*scene)
		warning  string
		isVoid   bool
		restarts int
	}{
		{name: "nothing", happen: func(*scene) {}},
		{name: "a label", happen: func(s *scene) { s.config.Labels = map[string]string{"a": "b"}; s.writeConfig("argocd-controller", 30) }},
		{name: "a test's image", happen: setImage("kubectl-set", 30), warning: "deployment/shop was changed during the tests, by kubectl-set"},
		{name: "a test's config", happen: setWord("kubectl-edit"), warning: "configmap/shop was changed .* by kubectl-edit"},
		{name: "a key that a test removes", warning: ".* by an unknown client", happen: func(s *scene) {
			s.config.Data, s.config.ManagedFields = nil, []metav1.ManagedFieldsEntry{wrote("verify", 5, "data")}
		}},
		{name: "Argo CD's image", happen: setImage("argocd-controller", 30), warning: ".* by argocd-controller", isVoid: true},
		{name: "Flux's config", happen: setWord("kustomize-controller"), warning: ".* by kustomize-controller", isVoid: true},
		{name: "another run's image", happen: setImage("verify", 30), warning: ".* by another run of verify", isVoid: true},
		{name: "the same, in the second of ours", happen: setImage("verify", 10), warning: ".* by another run of verify", isVoid: true},
		{name: "a test's upgrade", happen: setImage("helm", 30), warning: ".* by helm"},
		{name: "another run's upgrade", warning: ".* by another run of verify", isVoid: true, happen: func(s *scene) {
			setImage("helm", 30)(s)
			s.meta.Annotations[manifest.SignatureAnnotation] = "other"
		}},
		{name: "a change that was taken back", warning: ".* by another run of verify", isVoid: true, happen: func(s *scene) {
			s.meta.Annotations[revisionAnnotation] = "3"
			s.meta.ManagedFields = []metav1.ManagedFieldsEntry{wrote("verify", 30, templatePath...)}
		}},
		{name: "a crash", happen: restart(corev1.ContainerStateTerminated{ExitCode: 2}), warning: ".* crashed .* exit code 2", restarts: 1},
		{
			name: "no memory", happen: restart(corev1.ContainerStateTerminated{ExitCode: 137, Reason: "OOMKilled"}),
			warning: ".* out of memory .*", restarts: 1,
		},
		{name: "a crash with no restart yet", warning: ".* exit code 1", restarts: 1, happen: func(s *scene) {
			s.status().State = corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: 1}}
		}},
		{name: "an exit with 0 and no restart yet", warning: ".* restarted during the tests", restarts: 1, happen: func(s *scene) {
			s.status().State = corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{}}
		}},
		{name: "an exit with 0 that is meant", happen: func(s *scene) {
			s.pod.Spec.RestartPolicy = corev1.RestartPolicyOnFailure
			s.status().State = corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{}}
		}},
		{name: "a deleted pod", warning: "deployment/shop lost a pod during the tests", happen: func(s *scene) {
			restart(corev1.ContainerStateTerminated{ExitCode: 143})(s)
			s.pod.DeletionTimestamp = new(second(30))
		}},
		{
			name: "a tag that was pulled again", warning: ".* began to run .*0 during the tests",
			happen: func(s *scene) { s.run(newImage, oldDigest) },
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newScene()
			r := newRecord(s.snapshot(), findings{})
			c.happen(s)
			news := r.add(s.snapshot())
			if again := r.add(s.snapshot()); len(again) > 0 {
				t.Errorf("a second look says again: %q", again)
			}
			tested := r.tested()
			for _, warnings := range [][]string{news, tested.Warnings} {
				if got := strings.Join(warnings, "\n"); !regexp.MustCompile("^" + c.warning + "$").MatchString(got) {
					t.Errorf("the warnings are %q, want %q", got, c.warning)
				}
			}
			if isVoid := r.rival != nil; isVoid != c.isVoid {
				t.Errorf("void: got %t", isVoid)
			}
			if got := tested.Workloads[0]; got.Restarts != c.restarts || got.Images[0].ID != "registry.example/shop@"+newDigest {
				t.Errorf("the record is %+v", got)
			}
		})
	}
}

func TestAWorkloadThatAppearsBehindTheService(t *testing.T) {
	for _, c := range []struct {
		kind    string
		created int
		isVoid  bool
	}{{"Deployment", 20, true}, {"Deployment", 5, false}, {"Job", 20, false}} {
		s := newScene()
		r := newRecord(&snapshot{clock: s.snapshot().clock}, findings{})
		s.kind, s.meta.CreationTimestamp = c.kind, second(c.created)
		r.add(s.snapshot())
		if isVoid := r.rival != nil; isVoid != c.isVoid {
			t.Errorf("%+v: void is %t", c, isVoid)
		}
	}
}

func TestWhatKubectlHasAddedIsNamed(t *testing.T) {
	for manager, want := range map[string]int{"kubectl-create": 1, "cert-manager": 0} {
		s := newScene()
		subject := s.subject()
		s.config.Data["OLD"] = "x"
		s.config.ManagedFields = append(s.config.ManagedFields, wrote(manager, 1, "data", "OLD"))
		if got := extras(subject, s.snapshot()); len(got) != want || want > 0 && !strings.HasSuffix(got[0], ": OLD") {
			t.Errorf("%s: got %q", manager, got)
		}
	}
}

func TestChangesBeforeTheTests(t *testing.T) {
	for _, c := range []struct {
		name             string
		happen           func(*scene)
		isDrift, isRival bool
	}{
		{name: "nothing", happen: func(*scene) {}},
		{name: "a key that someone has added", happen: func(s *scene) { s.config.Data["MORE"] = "x"; s.writeConfig("argocd-controller", 30) }},
		{name: "admission's rewrite of our own", happen: setImage("verify", 10)},
		{name: "a hook's edit", happen: setWord("kubectl-patch"), isDrift: true},
		{name: "config that Flux has put back", happen: setWord("kustomize-controller"), isDrift: true, isRival: true},
		{name: "an image that Argo CD has put back", happen: setImage("argocd-controller", 10), isDrift: true, isRival: true},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newScene()
			subject := s.subject()
			c.happen(s)
			got := drift(subject, s.snapshot())
			if isDrift := len(got) > 0; isDrift != c.isDrift || isDrift && got[0].isRival != c.isRival {
				t.Errorf("got %+v", got)
			}
		})
	}
}

func TestNobodyMayChangeAnImageThatWasWaitedFor(t *testing.T) {
	for name, c := range map[string]struct {
		happen func(*scene)
		isVoid bool
	}{
		"a rollback":                  {func(s *scene) { setImage("helm", 30)(s); s.run(oldImage, oldDigest) }, true},
		"an edit of a pod":            {func(s *scene) { s.run(oldImage, newDigest) }, true},
		"a tag that was pulled again": {func(s *scene) { s.run(newImage, oldDigest) }, true},
		"a new pod of that image":     {func(s *scene) { s.pod.UID, s.status().ImageID = "another", "" }, false},
	} {
		s := newScene()
		r := newRecord(s.snapshot(), findings{})
		r.awaited = map[owner.Key][]string{r.first.workloads[0].key: {newImage}}
		c.happen(s)
		if r.add(s.snapshot()); (r.rival != nil) != c.isVoid {
			t.Errorf("%s: got %+v", name, r.rival)
		}
	}
}
