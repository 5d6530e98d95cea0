package warm

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/verify/verify/internal/cluster/helper"
	"github.com/verify/verify/internal/executor"
	"github.com/verify/verify/pkg/k8sjob"
)

// describeJob is for a Job with that patch, whose images are not the run's.
func describeJob(test executor.Test, overrides string) (*description, error) {
	compose := func(test executor.Test) (*k8sjob.Plan, error) {
		return k8sjob.Compose(k8sjob.Spec{
			Name: "t", RunID: "run", Suffix: k8sjob.NewID(), Container: []byte(`{"image": "x:1", "command": ["y"]}`), Secrets: test.Secrets,
			Overrides: []byte(overrides), OverrideType: k8sjob.StrategicPatch,
		})
	}
	return describe(test, compose, Round{Helper: &helper.Installer{}, BuildOf: func(string) helper.Build { return helper.Build{} }})
}

func inPod(fields string) string { return `{"spec": {"template": {"spec": {` + fields + `}}}}` }

func TestWhichJobsCanBeHeld(t *testing.T) {
	for _, c := range []struct{ overrides, want string }{
		{`{}`, "<nil>"},
		{`{"spec": {"completions": 2}}`, "several pods"},
		{`{"spec": {"backoffLimit": 1}}`, "several pods"},
		{`{"spec": {"activeDeadlineSeconds": 9}}`, "deadline"},
		{inPod(`"initContainers": [{"name": "i", "image": "x"}]`), "init containers"},
		{inPod(`"containers": [{"name": "t", "livenessProbe": {}}]`), "a probe"},
		{inPod(`"containers": [{"name": "t", "command": null}]`), "its command is not known"},
		{inPod(`"volumes": [{"name": "v", "persistentVolumeClaim": {"claimName": "c"}}]`), "a claim"},
		{inPod(`"containers": [{"name": "t", "image": "x"}]`), "tag may move"},
		{inPod(`"containers": [{"name": "t", "imagePullPolicy": "Always"}]`), "tag may move"},
		{inPod(`"containers": [{"name": "t", "image": "x", "imagePullPolicy": "IfNotPresent"}]`), "<nil>"},
		{inPod(`"containers": [{"name": "t", "image": "x@sha256:` + strings.Repeat("0", 64) + `", "imagePullPolicy": "Always"}]`), "<nil>"},
		{inPod(`"serviceAccountName": "deployed"`), "may be yet to come"},
	} {
		described, err := describeJob(executor.Test{}, c.overrides)
		if err == nil {
			err = described.checkAhead(true)
		}
		if !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s: got %v, want %s", c.overrides, err, c.want)
		}
	}
}

func TestAHeldJobFitsOnlyTheTestThatItWasMadeFor(t *testing.T) {
	keyOf := func(secret, target, content, overrides string) string {
		test := executor.Test{Secrets: map[string]string{"KEY": secret}}
		test.Shipments = []k8sjob.Shipment{{Target: target, Files: []k8sjob.File{{Path: "a", Data: []byte(content)}}}}
		described, err := describeJob(test, overrides)
		if err != nil {
			t.Fatal(err)
		}
		return described.key
	}
	first := keyOf("one", "/t", "one", `{}`)
	if keyOf("one", "/t", "two", `{}`) != first {
		t.Error("the content of its files, which come with the start, keeps it from being used")
	}
	others := []string{keyOf("two", "/t", "one", `{}`), keyOf("one", "/u", "one", `{}`), keyOf("one", "/t", "one", inPod(`"hostname": "h"`))}
	if at := slices.Index(others, first); at >= 0 {
		t.Errorf("it is used after change %d", at)
	}
}

func service(address string, protocol corev1.Protocol) *corev1.Service {
	return &corev1.Service{ObjectMeta: metav1.ObjectMeta{Name: "my-db"}, Spec: corev1.ServiceSpec{
		ClusterIP: address, Selector: map[string]string{"app": "db"}, Ports: []corev1.ServicePort{{Name: "sql", Port: 54, Protocol: protocol}},
	}}
}

func TestAServiceGivesTheKubeletsVariables(t *testing.T) {
	want := []string{
		"MY_DB_SERVICE_HOST=10.0.0.9", "MY_DB_SERVICE_PORT=54", "MY_DB_SERVICE_PORT_SQL=54", "MY_DB_PORT=tcp://10.0.0.9:54",
		"MY_DB_PORT_54_TCP=tcp://10.0.0.9:54", "MY_DB_PORT_54_TCP_PROTO=tcp", "MY_DB_PORT_54_TCP_PORT=54", "MY_DB_PORT_54_TCP_ADDR=10.0.0.9",
	}
	if got := linksOf(service("10.0.0.9", corev1.ProtocolTCP)); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestRoutesAreTriedOnlyIfAllOfThemCanBe(t *testing.T) {
	plain := service("10.0.0.9", corev1.ProtocolTCP)
	for want, services := range map[string][]*corev1.Service{
		"10.0.0.9:54": {plain},
		"":            {plain, service(corev1.ClusterIPNone, corev1.ProtocolTCP)},
	} {
		var routes Routes
		routes.Expect(services, time.Now().Add(time.Hour))
		if addresses, left := routes.Pending(); strings.Join(addresses, " ") != want || left == 0 {
			t.Errorf("got %v for %s, want %q", addresses, left, want)
		}
	}
}
