package live

import (
	"errors"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/verify/verify/internal/cluster/helper"
	"github.com/verify/verify/internal/cluster/helper/wire"
)

// current is a container that runs the wanted files.
func current() containerView {
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "web-1", UID: "1"}}
	pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
	running := corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}
	pod.Status.ContainerStatuses = []corev1.ContainerStatus{{Name: "web", State: running}}
	return containerView{
		pod: pod, name: "web", build: helper.Build{Synced: &helper.Files{Digest: "new"}}, link: &helper.Link{}, isAnswered: true,
		status: wire.Status{Instance: "a", Starts: 2, Digest: "new", Phase: wire.Running},
	}
}

func waiting(reason string) func(*containerView) {
	return func(c *containerView) {
		c.pod.Status.ContainerStatuses[0].State = corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason}}
	}
}

func deleted(c *containerView) { c.pod.DeletionTimestamp = &metav1.Time{} }

func unready(c *containerView) { c.pod.Status.Conditions = nil }

func TestWhatTheBarrierMakesOfAContainer(t *testing.T) {
	for name, c := range map[string]struct {
		edit func(*containerView)
		want standing
	}{
		"current":                {func(*containerView) {}, isCurrent},
		"older files":            {func(c *containerView) { c.status.Digest = "old" }, isComing},
		"an earlier answer":      {func(c *containerView) { c.isAnswered, c.status.Phase = false, wire.Ended }, isComing},
		"a probe that fails":     {func(c *containerView) { c.status.Phase = wire.Starting }, isComing},
		"told to stop":           {func(c *containerView) { c.status.IsDisturbed = true }, isComing},
		"deleted":                {deleted, isComing},
		"not in its Services":    {unready, isComing},
		"not started":            {waiting("PodInitializing"), isComing},
		"backing off":            {waiting("CrashLoopBackOff"), needsRebuild},
		"a cut stream":           {func(c *containerView) { c.link, c.unreachable = nil, errors.New("EOF") }, isUnreachable},
		"a refusal":              {func(c *containerView) { c.answer.Refusal = "no" }, needsRebuild},
		"files that moved":       {func(c *containerView) { c.err = helper.ErrSourcesMoved }, hasMoved},
		"a crash":                {func(c *containerView) { c.status.Phase = wire.Ended }, hasCrashed},
		"the image's own":        {func(c *containerView) { c.build.Synced, c.link = nil, nil }, isCurrent},
		"the image's own, going": {func(c *containerView) { c.build.Synced = nil; deleted(c) }, isSettling},
	} {
		container := current()
		c.edit(&container)
		if got, matter := container.judge(); got != c.want {
			t.Errorf("%s: got %d (%s), want %d", name, got, matter, c.want)
		}
	}
}

func TestWhatVoidsAVerdict(t *testing.T) {
	for name, c := range map[string]struct {
		edit                   func(*containerView)
		voidsPass, voidsFailed bool
	}{
		"nothing":                 {edit: func(*containerView) {}},
		"another container":       {edit: func(c *containerView) { c.status.Instance = "b" }, voidsPass: true},
		"another process":         {edit: func(c *containerView) { c.status.Starts++ }, voidsPass: true},
		"a crash":                 {edit: waiting("CrashLoopBackOff"), voidsPass: true},
		"a stream that stays cut": {edit: func(c *containerView) { c.link = nil }, voidsPass: true},
		"told to stop":            {edit: func(c *containerView) { c.status.IsDisturbed = true }, voidsPass: true, voidsFailed: true},
		"out of its Services":     {edit: unready, voidsPass: true, voidsFailed: true},
		"another pod":             {edit: func(c *containerView) { c.pod.UID = "2" }, voidsPass: true, voidsFailed: true},
	} {
		later := current()
		c.edit(&later)
		got := view{containers: []containerView{later}}.since(view{containers: []containerView{current()}})
		if voids := got.text != ""; voids != c.voidsPass || (voids && !got.leavesFailures) != c.voidsFailed {
			t.Errorf("%s: got %+v", name, got)
		}
	}
	if got := (view{turnover: 2}).since(view{}); got.text == "" {
		t.Error("a pod that came and went between the looks is not noticed")
	}
}

func TestAPodThatRunsASyncedImageWithoutTheHelperIsFound(t *testing.T) {
	build := helper.Build{Reference: "registry/app:latest@sha256:" + strings.Repeat("ab", 32), Version: "v1"}
	served := func(version string) []string {
		return []string{wire.Program, wire.Serve, `{"version": "` + version + `"}`, "serve"}
	}
	for name, c := range map[string]struct {
		container corev1.Container
		loop      string
		isFound   bool
	}{
		"the loop's own":  {corev1.Container{Image: build.Reference, Command: served("v1")}, "mine", false},
		"another image":   {corev1.Container{Image: "redis"}, "", false},
		"no helper":       {corev1.Container{Image: build.Reference}, "mine", true},
		"from a mirror":   {corev1.Container{Image: "mirror/app" + build.Reference[len("registry/app:latest"):]}, "", true},
		"another loop's":  {corev1.Container{Image: build.Reference, Command: served("v1")}, "other", true},
		"an earlier sync": {corev1.Container{Image: build.Reference, Command: served("v0")}, "mine", true},
	} {
		pod := &corev1.Pod{Spec: corev1.PodSpec{Containers: []corev1.Container{c.container}}}
		pod.Labels = map[string]string{helper.LoopLabel: c.loop}
		if isFound := findUnsynced([]*corev1.Pod{pod}, build, "mine") != nil; isFound != c.isFound {
			t.Errorf("%s: found is %v", name, isFound)
		}
	}
}
