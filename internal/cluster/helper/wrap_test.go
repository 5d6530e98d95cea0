package helper

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/verify/verify/internal/cluster/helper/wire"
)

// targetIn is the pod's first container, whose image has that user.
func targetIn(t *testing.T, written, user string) (*corev1.PodSpec, Target) {
	t.Helper()
	pod := &corev1.PodSpec{}
	if err := yaml.UnmarshalStrict([]byte(written), pod); err != nil {
		t.Fatal(err)
	}
	startup := &Startup{Entrypoint: []string{"run", "$(X)"}, Cmd: []string{"default"}, User: user}
	return pod, Target{Container: pod.Containers[0], Build: Build{Startup: startup, Version: "v", Image: &Files{Roots: []string{"/app"}}}}
}

func TestTheHelperRunsTheContainersOwnCommand(t *testing.T) {
	for written, want := range map[string]string{
		`{}`:                          "run $$(X) default",
		`{args: [own]}`:               "run $$(X)",
		`{command: [mine, $(NAMED)]}`: "mine $(NAMED)",
	} {
		pod, target := targetIn(t, "containers: ["+written+"]", "")
		Installed{}.Wrap(pod, wire.Serve, target).ApplyTo(pod)
		config, isWrapped := ConfigOf(pod.Containers[0])
		if got := strings.Join(pod.Containers[0].Command[3:], " "); got != want || !isWrapped || config.Version != "v" {
			t.Errorf("%s: got %q and %+v, want %q", written, got, config, want)
		}
	}
}

func TestFilesGoIntoAVolumeWhereTheImageCannotBeChanged(t *testing.T) {
	for _, c := range []struct {
		pod, user string
		// want is the mount over the root.
		want string
	}{
		{pod: `{containers: [{}]}`},
		{pod: `{containers: [{}]}`, user: "0:0"},
		{pod: `{containers: [{securityContext: {runAsUser: 0}}]}`, user: "app"},
		{pod: `{containers: [{}]}`, user: "app", want: "writable"},
		{pod: `{securityContext: {runAsUser: 7}, containers: [{}]}`, want: "writable"},
		{pod: `{containers: [{securityContext: {capabilities: {drop: [ALL]}}}]}`, want: "writable"},
		{pod: `{containers: [{securityContext: {readOnlyRootFilesystem: true}}]}`, want: "read-only"},
		{pod: `{containers: [{volumeMounts: [{name: own, mountPath: /app/}]}]}`, user: "app"},
	} {
		pod, target := targetIn(t, c.pod, c.user)
		wrapping, got := Installed{}.Wrap(pod, wire.Serve, target), ""
		for _, mount := range wrapping.Containers[0].Mounts {
			if mount.MountPath == "/app" {
				got = map[bool]string{true: "read-only", false: "writable"}[mount.ReadOnly]
			}
		}
		if isSeeded := len(wrapping.InitContainers) == 2; got != c.want || isSeeded != (c.want != "") {
			t.Errorf("%s as %q: got %q and %d init containers, want %q", c.pod, c.user, got, len(wrapping.InitContainers), c.want)
		}
	}
}

func TestOnlyAnEmptyDirOfOneContainerIsEmptied(t *testing.T) {
	pod, target := targetIn(t, `
volumes: [{name: own, emptyDir: {}}, {name: shared, emptyDir: {}}, {name: data, persistentVolumeClaim: {claimName: data}}]
initContainers: [{volumeMounts: [{name: shared, mountPath: /s}]}]
containers: [{volumeMounts: [{name: own, mountPath: /own}, {name: shared, mountPath: /shared}, {name: data, mountPath: /data}]}]`, "")
	if got := target.config(pod).Scratch; !slices.Equal(got, []string{"/own"}) {
		t.Errorf("got %v", got)
	}
}

func TestWhichContainersCannotHaveTheHelper(t *testing.T) {
	for written, want := range map[string]string{
		`{containers: [{}]}`:                                   "<nil>",
		`{containers: [{}], shareProcessNamespace: true}`:      "shares its processes",
		`{containers: [{}], hostPID: true}`:                    "shares its processes",
		`{containers: [{lifecycle: {postStart: {exec: {}}}}]}`: "postStart",
		`{containers: [{command: [/init]}]}`:                   "has to be its first process",
		`{containers: [{}], os: {name: windows}}`:              "Linux",
		`{containers: [{lifecycle: {preStop: {sleep: {}}}}]}`:  "<nil>",
	} {
		pod, target := targetIn(t, written, "")
		if got := fmt.Sprint(target.Check(pod)); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", written, got, want)
		}
	}
}
