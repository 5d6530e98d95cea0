package forward

import (
	"net"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/verify/verify/internal/cluster/objects"
)

func TestParseModes(t *testing.T) {
	for text, want := range map[string]Modes{
		"off":           {},
		"false":         {},
		"0":             {},
		"true":          {User: true, Services: true},
		"user":          {User: true},
		"services":      {Services: true},
		"debug,pods":    {Pods: true, Debug: true},
		"user,services": {User: true, Services: true},
	} {
		if got, err := ParseModes(text); got != want || err != nil {
			t.Errorf("%s: got %+v, %v, want %+v", text, got, err, want)
		}
	}
	for _, text := range []string{"service", "off,user", "true,pods", "user,"} {
		if got, err := ParseModes(text); err == nil {
			t.Errorf("%s: got %+v, want an error", text, got)
		}
	}
}

func TestWhichPortsAModeFinds(t *testing.T) {
	const (
		service = "{apiVersion: v1, kind: Service, spec: {selector: {a: b}, ports: [{port: 80}, {port: 53, protocol: UDP}, {port: 443}]}}"
		pod     = `metadata: {annotations: {debug.cloud.google.com/config: '{"app": {"ports": {"dlv": 56268}}}'}}, spec: {containers: [
			{name: app, ports: [{containerPort: 8080}, {containerPort: 56268}]}, {name: dns, ports: [{containerPort: 53, protocol: UDP}]}]}`
		deployment = "{apiVersion: apps/v1, kind: Deployment, spec: {template: {" + pod + "}}}"
	)
	for name, c := range map[string]struct {
		modes        Modes
		object, want string
	}{
		"a Service's TCP ports":        {Modes{Services: true}, service, "80 443"},
		"a Service with no selector":   {Modes{Services: true}, "{apiVersion: v1, kind: Service, spec: {ports: [{port: 80}]}}", ""},
		"no Service for pods":          {Modes{Pods: true}, service, ""},
		"no workload for services":     {Modes{Services: true}, deployment, ""},
		"a workload's":                 {Modes{Pods: true}, deployment, "8080 56268"},
		"a bare pod's":                 {Modes{Pods: true}, "{apiVersion: v1, kind: Pod, " + pod + "}", "8080 56268"},
		"a debugger's":                 {Modes{Debug: true}, deployment, "56268"},
		"each once for pods and debug": {Modes{Pods: true, Debug: true}, deployment, "8080 56268"},
	} {
		object := &unstructured.Unstructured{}
		if err := yaml.Unmarshal([]byte(c.object), object); err != nil {
			t.Fatal(err)
		}
		r := objects.Ref{RESTMapping: &meta.RESTMapping{GroupVersionKind: object.GroupVersionKind()}}
		var ports []string
		if c.modes.covers(r) {
			targets, err := c.modes.targetsIn(r, object)
			if err != nil {
				t.Fatal(err)
			}
			for _, target := range targets {
				ports = append(ports, target.Port)
			}
		}
		if got := strings.Join(ports, " "); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestWhichLocalPortsAreTried(t *testing.T) {
	for wanted, start := range map[int][]int{8080: {8080, 8081}, 80: {4503, 4504}, 65535: {65535, 4503}} {
		if got := candidatePorts(wanted)[:2]; !slices.Equal(got, start) {
			t.Errorf("for %d: got %v, want %v", wanted, got, start)
		}
	}
}

func TestListenNearAvoidsATakenPort(t *testing.T) {
	taken, err := Listen(t.Context(), Loopback, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = taken.Close() }()
	address, _ := taken.Addr().(*net.TCPAddr)
	other, err := ListenNear(t.Context(), Loopback, address.Port)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = other.Close() }()
	if other.Addr().String() == address.String() {
		t.Errorf("both listen on %s", address)
	}
}
