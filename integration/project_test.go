//go:build integration

package integration

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/lithammer/dedent"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/restmapper"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/verify/verify/integration/faultproxy"
)

// patience bounds every wait. Only a test that is about to fail gets near it.
const patience = 3 * time.Minute

// project is a user's folder and namespace.
type project struct {
	testing.TB
	dir, namespace, binary string
	// kubeconfig is what the binary gets, and admin what the test itself uses.
	kubeconfig string
	admin      *rest.Config
	client     kubernetes.Interface
	// env is added to the binary's environment.
	env        []string
	usesDocker bool
	// limit, if set, replaces patience for a run of the binary.
	limit time.Duration
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (p *project) check(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

// newProject makes the test parallel.
func newProject(t *testing.T) *project {
	t.Parallel()
	return newSerialProject(t)
}

// newSerialProject is for a test that changes the whole cluster, or needs it quiet.
func newSerialProject(t testing.TB) *project {
	p := &project{TB: t, binary: binary(), dir: t.TempDir(), kubeconfig: os.Getenv("VERIFY_TEST_KUBECONFIG")}
	if p.kubeconfig == "" {
		t.Fatal("VERIFY_TEST_KUBECONFIG is not set; run `make test-integration`")
	}
	p.admin = must(clientcmd.BuildConfigFromFlags("", p.kubeconfig))
	p.admin.QPS, p.admin.WarningHandler = -1, rest.NoWarnings{}
	p.client = must(kubernetes.NewForConfig(p.admin))
	p.namespace = p.newNamespace()
	return p
}

func (p *project) newNamespace() string {
	core := p.client.CoreV1()
	name := must(core.Namespaces().Create(p.Context(),
		&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "verify-test-"}}, metav1.CreateOptions{})).Name
	p.Cleanup(func() { _ = core.Namespaces().Delete(context.Background(), name, metav1.DeleteOptions{}) })
	p.await("the namespace's service account and CA", func() bool {
		_, accountErr := core.ServiceAccounts(name).Get(p.Context(), "default", metav1.GetOptions{})
		_, caErr := core.ConfigMaps(name).Get(p.Context(), "kube-root-ca.crt", metav1.GetOptions{})
		return accountErr == nil && caErr == nil
	})
	return name
}

// needsLocalNode skips a test that serves something to the node, or reaches into it.
func (p *project) needsLocalNode() (stateDir string) {
	if stateDir = os.Getenv("VERIFY_TEST_STATE"); stateDir == "" {
		p.Skip("needs the built-in cluster, whose node shares the test's network")
	}
	return stateDir
}

func (p *project) await(what string, done func() bool) {
	p.Helper()
	err := wait.PollUntilContextTimeout(p.Context(), 50*time.Millisecond, patience, true, func(context.Context) (bool, error) { return done(), nil })
	if err != nil {
		p.Fatalf("waiting for %s: %v", what, err)
	}
}

// text lets YAML be indented with the Go code around it, and names the namespace.
func (p *project) text(indented string) string {
	return strings.ReplaceAll(dedent.Dedent(indented), "$NAMESPACE", p.namespace)
}

func (p *project) write(name, content string) {
	path := filepath.Join(p.dir, name)
	p.check(os.MkdirAll(filepath.Dir(path), 0o755))
	p.check(os.WriteFile(path, []byte(p.text(content)), 0o644))
}

// tests writes a config whose tests run as Jobs, in busybox unless they say otherwise.
func (p *project) tests(list string) {
	p.write("verify.yaml", "apiVersion: verify/v1\ndefaults:\n  executionMode: {kubernetesCluster: {}}\n"+
		"  container: {image: 'busybox:1.35'}\nverify:\n"+p.text(list))
}

// script writes a config with one test, "check". Each of keys is a line of it.
func (p *project) script(script string, keys ...string) {
	p.tests(entry("check", script, keys...))
}

func entry(name, script string, keys ...string) string {
	// $$ is how Kubernetes spells $.
	quoted := strings.NewReplacer("'", "''", "$", "$$").Replace(script)
	return strings.Join(append([]string{"- name: " + name, "container: {command: [sh, -c, '" + quoted + "']}"}, keys...), "\n  ") + "\n"
}

// jobSpec is a key for script that patches the Job's spec.
func jobSpec(fields string) string {
	return "executionMode: {kubernetesCluster: {overrideType: strategic, overrides: {spec: {" + fields + "}}}}"
}

// apply creates or updates objects, which go away with the test.
func (p *project) apply(manifest string) {
	p.Helper()
	mapper := restmapper.NewDiscoveryRESTMapper(must(restmapper.GetAPIGroupResources(p.client.Discovery())))
	for decoder := yaml.NewYAMLOrJSONDecoder(strings.NewReader(p.text(manifest)), 4096); ; {
		var object unstructured.Unstructured
		if err := decoder.Decode(&object); errors.Is(err, io.EOF) {
			return
		} else if err != nil {
			p.Fatal(err)
		}
		mapping := must(mapper.RESTMapping(object.GroupVersionKind().GroupKind(), object.GroupVersionKind().Version))
		all := must(dynamic.NewForConfig(p.admin)).Resource(mapping.Resource)
		resource := dynamic.ResourceInterface(all)
		if mapping.Scope.Name() == meta.RESTScopeNameNamespace {
			resource = all.Namespace(p.namespace)
		} else {
			p.Cleanup(func() { _ = all.Delete(context.Background(), object.GetName(), metav1.DeleteOptions{}) })
		}
		_, err := resource.Apply(p.Context(), object.GetName(), &object, metav1.ApplyOptions{FieldManager: "test", Force: true})
		p.check(err)
	}
}

func (p *project) labelNamespace(labels string) {
	p.apply("{apiVersion: v1, kind: Namespace, metadata: {name: $NAMESPACE, labels: {" + labels + "}}}")
}

func (p *project) pods() []corev1.Pod {
	return must(p.client.CoreV1().Pods(p.namespace).List(p.Context(), metav1.ListOptions{LabelSelector: "verify/run-id"})).Items
}

// objects names the Jobs and pods that carry a run's label.
func (p *project) objects() []string {
	var names []string
	for _, job := range must(p.client.BatchV1().Jobs(p.namespace).List(p.Context(), metav1.ListOptions{LabelSelector: "verify/run-id"})).Items {
		names = append(names, "job/"+job.Name)
	}
	for _, pod := range p.pods() {
		names = append(names, "pod/"+pod.Name)
	}
	return names
}

func (p *project) wantNothingLeft() {
	p.Helper()
	left := p.objects()
	if p.usesDocker {
		left = append(left, p.dockerObjects()...)
	}
	if len(left) > 0 {
		p.Errorf("left behind: %v", left)
	}
}

// connectAs gives the binary another server or user.
func (p *project) connectAs(cluster clientcmdapi.Cluster, user clientcmdapi.AuthInfo) {
	p.kubeconfig = filepath.Join(p.TempDir(), "kubeconfig")
	p.check(clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters: map[string]*clientcmdapi.Cluster{"test": &cluster}, AuthInfos: map[string]*clientcmdapi.AuthInfo{"test": &user},
		Contexts: map[string]*clientcmdapi.Context{"test": {Cluster: "test", AuthInfo: "test"}}, CurrentContext: "test",
	}, p.kubeconfig))
}

// through sends the binary's requests through faults.
func (p *project) through(faults ...faultproxy.Fault) *faultproxy.Proxy {
	proxy := must(faultproxy.Start(p.admin, faults...))
	p.Cleanup(proxy.Close)
	p.connectAs(clientcmdapi.Cluster{Server: proxy.URL}, clientcmdapi.AuthInfo{})
	return proxy
}

// quota returns once the quota is in force.
func (p *project) quota(hard string) {
	p.apply("{apiVersion: v1, kind: ResourceQuota, metadata: {name: limits}, spec: {hard: {" + hard + "}}}")
	p.await("the quota to be counted", func() bool {
		quota := must(p.client.CoreV1().ResourceQuotas(p.namespace).Get(p.Context(), "limits", metav1.GetOptions{}))
		return len(quota.Status.Used) > 0
	})
}

func (p *project) events(reason string) []corev1.Event {
	return must(p.client.CoreV1().Events(p.namespace).List(p.Context(), metav1.ListOptions{FieldSelector: "reason=" + reason})).Items
}
