package application

import (
	"regexp"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// judgeCase wants a line that matches: "fresh", or the remedy and the description, and then any warnings and what is unchecked.
type judgeCase struct {
	name    string
	prepare func(*scene)
	want    string
}

func runJudgeCases(t *testing.T, registry likeness, cases []judgeCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			s := newScene()
			c.prepare(s)
			found := judge(s.subject(), s.snapshot(), func(_, _ string) likeness { return registry })
			got := "fresh"
			for _, stale := range found.stale {
				got = map[remedy]string{awaitRollout: "await", replacePod: "replace", changeTemplate: "redeploy", deleteConfig: "delete"}[stale.remedy]
				got += ": " + stale.String()
			}
			for _, warning := range found.warnings {
				got += "; warning: " + warning
			}
			for _, what := range found.unchecked {
				got += "; unchecked: " + what
			}
			if !regexp.MustCompile("^" + c.want + "$").MatchString(got) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestImages(t *testing.T) {
	idTagged := func(digit string) string { return "shop:" + strings.Repeat(digit, 64) }
	runJudgeCases(t, unknown, []judgeCase{
		{"the run's image", func(*scene) {}, "fresh"},
		{"moved to a mirror", func(s *scene) { s.run("mirror.example/shop@"+newDigest, newDigest) }, "fresh"},
		{"under another of its digests", func(s *scene) { s.run(newImage, oldDigest) }, "fresh"},
		{"by another tag", func(s *scene) { s.deploy("registry.example/shop:latest", newDigest) }, "fresh"},
		{"an unrelated image", func(s *scene) { s.deploy("redis:7", oldDigest) }, "fresh"},
		{"an older pod", func(s *scene) { s.run(oldImage, oldDigest) }, "replace: pod shop-1 of deployment/shop runs .*0, and not .*1"},
		{"an older template", func(s *scene) { s.deploy(oldImage, oldDigest); s.writes = nil }, "redeploy: .*"},
		{"another tag", func(s *scene) { s.deploy("registry.example/shop:v1", oldDigest) }, "redeploy: .* runs registry.example/shop:v1, .*"},
		{"the artifact's name in full", func(s *scene) { s.deploy("docker.io/library/shop:v1", oldDigest) }, "redeploy: .*"},
		{"pinned on purpose", func(s *scene) { s.deploy(oldImage, oldDigest) }, "fresh; warning: .* pinned by its digest.*"},
		{
			"its tag, from a node's cache", func(s *scene) { s.deploy("registry.example/shop:dev", oldDigest) },
			"replace: .* not what .* means now",
		},
		{"an init container", func(s *scene) {
			s.pod.Spec.InitContainers = []corev1.Container{{Name: "migrate", Image: oldImage}}
		}, "redeploy: .*"},
		{
			"a workload with no pods", func(s *scene) { s.deploy(oldImage, oldDigest); s.pod, s.writes = nil, nil },
			"redeploy: deployment/shop runs .*",
		},
		{"a failed pod", func(s *scene) { s.run(oldImage, oldDigest); s.pod.Status.Phase = corev1.PodFailed }, "fresh"},
		{"a Job that ran the older one", func(s *scene) { s.complete(); s.deploy(oldImage, oldDigest); s.writes = nil }, "redeploy: .*"},
		{"a build that was not pushed", func(s *scene) { s.images["shop"] = idTagged("1"); s.deploy(idTagged("1"), oldDigest) }, "fresh"},
		{"an older such build", func(s *scene) { s.images["shop"] = idTagged("1"); s.deploy(idTagged("0"), oldDigest) }, "redeploy: .*"},
		{"a stand-in's neighbour", func(s *scene) { s.images["shop"] = "busybox:1.35"; s.deploy("busybox:1.36", oldDigest) }, "fresh"},
		{"two artifacts in one repository", func(s *scene) { s.images["a/shop"] = oldImage }, "fresh"},
	})
}

func TestAnImageThatIsGivenByItsTag(t *testing.T) {
	byTag := func(s *scene) {
		s.images["shop"] = "registry.example/shop:dev"
		s.deploy("registry.example/shop:dev", oldDigest)
	}
	runJudgeCases(t, same, []judgeCase{{"the tag means what runs", byTag, "fresh"}})
	runJudgeCases(t, different, []judgeCase{{"the tag has moved", byTag, "replace: .* not what registry.example/shop:dev means now"}})
	runJudgeCases(t, unknown, []judgeCase{{"the registry does not say", byTag, "fresh; unchecked: whether deployment/shop runs .*"}})
}

func TestRevisionsAndUpdatesInPlace(t *testing.T) {
	updatedInPlace := func(generation int64, at int) func(*scene) {
		return func(s *scene) {
			s.kind, s.pod.Generation = "Pod", generation
			s.run(newImage, oldDigest)
			s.pod.ManagedFields = []metav1.ManagedFieldsEntry{wrote("verify", at, containersPath...)}
		}
	}
	replicaSet := func(at int) func(*scene) {
		return func(s *scene) {
			s.kind, s.meta.Generation = "ReplicaSet", 2
			s.meta.ManagedFields = []metav1.ManagedFieldsEntry{wrote("verify", at, templatePath...)}
		}
	}
	runJudgeCases(t, unknown, []judgeCase{
		{"an older revision", func(s *scene) { s.revision = "0" }, "await: .* is of an older revision"},
		{"a change that the controller has not seen", func(s *scene) { s.meta.Generation = 2 }, "await: .*"},
		{"not restarted yet", updatedInPlace(2, 20), `replace: pod/shop-1 has not yet restarted container "shop" .*`},
		{"the same, where pods have no generation", updatedInPlace(0, 20), "replace: .*"},
		{"restarted since", updatedInPlace(2, 11), "fresh"},
		{"a ReplicaSet's older pod", replicaSet(20), "replace: .* is older than its template"},
		{"a ReplicaSet's newer pod", replicaSet(9), "fresh"},
		{"someone else's that was only scaled", func(s *scene) { replicaSet(20)(s); s.writes = nil }, "fresh"},
		{"someone else's with another command", func(s *scene) {
			replicaSet(20)(s)
			s.writes, s.template.Containers[0].Command = nil, []string{"serve"}
		}, "replace: .*"},
	})
}

// A pod that is made in the second of a write cannot be told from an older one, and would be found stale in its turn.
func TestAStalePodNamesTheLastWriteWhateverItsReason(t *testing.T) {
	for name, c := range map[string]struct {
		kind                   string
		template, config, want int
	}{
		"a ReplicaSet's template":      {"ReplicaSet", 20, 5, 20},
		"a ReplicaSet's config":        {"ReplicaSet", 20, 30, 30},
		"a Deployment keeps revisions": {"Deployment", 20, 5, 5},
	} {
		s := newScene()
		s.kind = c.kind
		s.run(oldImage, oldDigest)
		s.meta.ManagedFields = []metav1.ManagedFieldsEntry{wrote("verify", c.template, templatePath...)}
		s.writeConfig("verify", c.config)

		stale := judge(s.subject(), s.snapshot(), func(_, _ string) likeness { return unknown }).stale
		if len(stale) != 1 || !stale[0].changed.Equal(second(c.want).Time) {
			t.Errorf("%s: got %+v, want one pod that has missed a write at second %d", name, stale, c.want)
		}
	}
}

func TestConfig(t *testing.T) {
	const stale = "replace: .* started before configmap/shop was last written, by .* at 2026-01-02 03:04:.. UTC"
	runJudgeCases(t, unknown, []judgeCase{
		{"changed after the start", func(s *scene) { s.writeConfig("verify", 20) }, stale},
		{"changed by anyone", func(s *scene) { s.writeConfig("terraform", 20); s.writes = nil }, stale},
		{"changed between creation and start", func(s *scene) { s.writeConfig("verify", 11) }, "fresh"},
		{"changed in the second of the start", func(s *scene) { s.writeConfig("verify", 12) }, stale},
		{"written just before the workload", func(s *scene) { s.writeConfig("verify", 10) }, "fresh"},
		{"written just after the workload", func(s *scene) {
			s.writeConfig("verify", 10)
			s.status().State.Running.StartedAt, s.writes = second(10), []string{"workload", "config"}
		}, stale},
		{"created while the pod waited for it", func(s *scene) { s.writeConfig("verify", 12); s.config.CreationTimestamp = second(12) }, "fresh"},
		{"deleted and created again", func(s *scene) { s.writeConfig("verify", 20); s.config.CreationTimestamp = second(20) }, stale},
		{"a container that has not started", func(s *scene) { s.writeConfig("verify", 20); s.status().State.Running = nil }, "fresh"},
		{"only a label has changed", func(s *scene) {
			s.config.ManagedFields = append(s.config.ManagedFields, wrote("kubectl-label", 20, "metadata", "labels"))
		}, "fresh"},
		{"only a key that it does not read", func(s *scene) {
			from := &corev1.ConfigMapKeySelector{LocalObjectReference: corev1.LocalObjectReference{Name: "shop"}, Key: "WORD"}
			s.pod.Spec.Containers[0].EnvFrom = nil
			s.pod.Spec.Containers[0].Env = []corev1.EnvVar{{Name: "WORD", ValueFrom: &corev1.EnvVarSource{ConfigMapKeyRef: from}}}
			s.config.ManagedFields = append(s.config.ManagedFields, wrote("kubectl-edit", 20, "data", "OTHER"))
		}, "fresh"},
		{"a volume", func(s *scene) { s.mountConfig(""); s.writeConfig("helm", 20) }, stale},
		{"a volume that may lag", func(s *scene) { s.mountConfig(""); s.writeConfig("helm", 11) }, stale},
		{"a volume that a controller renews", func(s *scene) { s.mountConfig(""); s.writeConfig("cert-manager", 20) }, "fresh; warning: .*"},
		{"a single file of such a volume", func(s *scene) { s.mountConfig("WORD"); s.writeConfig("cert-manager", 20) }, stale},
		{"a completed Job", func(s *scene) { s.complete(); s.writeConfig("verify", 20) }, stale},
		{"a completed Job whose pod is gone", func(s *scene) { s.complete(); s.pod = nil; s.writeConfig("verify", 20) }, stale},
		{"a completed Job, and a later step", func(s *scene) {
			s.complete()
			s.writeConfig("verify", 20)
			s.writes = []string{"workload", "config"}
		}, "fresh"},
		{"a Job of an earlier run, and a hook", func(s *scene) {
			s.complete()
			s.writeConfig("kubectl-client-side-apply", 20)
			s.writes, s.began = []string{"workload"}, 19
		}, stale},
		{"a Job of this run, and a later action", func(s *scene) {
			s.complete()
			s.writeConfig("kubectl-client-side-apply", 20)
			s.writes = []string{"workload"}
		}, "fresh"},
		{"a Job with the stamp of the content", func(s *scene) { s.complete(); s.stamp(); s.writeConfig("helm", 20) }, "fresh"},
		{"a running pod with it", func(s *scene) { s.stamp(); s.writeConfig("helm", 20) }, stale},
		{"the same content, made anew", func(s *scene) { s.stamp(); s.writeConfig("helm", 20); s.config.CreationTimestamp = second(20) }, "fresh"},
		{"other content, made anew", func(s *scene) {
			s.stamp()
			s.writeConfig("helm", 20)
			s.config.CreationTimestamp, s.config.Data["WORD"] = second(20), "other"
		}, stale},
		{"config that only an earlier deploy had", func(s *scene) {
			s.config.Labels, s.writes = map[string]string{"deployed": "yes"}, []string{"workload"}
		}, "fresh; warning: .* which an earlier `verify deploy` left .*"},
		{"config that an earlier run had to leave", func(s *scene) {
			s.config.Labels, s.writes = map[string]string{"handed-over": "yes"}, []string{"workload"}
		}, "delete: .* reads configmap/shop, which an earlier run left .*"},
		{"the same, where this run has it too", func(s *scene) { s.config.Labels = map[string]string{"handed-over": "yes"} }, "fresh"},
		{"a Job that has written its own config", func(s *scene) { s.complete(); s.writeConfig("certgen", 20) }, "fresh"},
	})
}
