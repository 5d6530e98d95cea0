//go:build integration && soak

package integration

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// testimony is what was true of the application at the moment of one test.
type testimony struct {
	// answers are the one that the test got, and that of every pod that was ready.
	answers []string
	// migrations are the versions with which the migration had run to its end.
	migrations []string
}

// witness is the soak's oracle. Each test tells it what it was answered, and it then looks for itself. It uses nothing of verify's.
type witness struct {
	project *project
	url     string

	mu sync.Mutex
	// testimonies are kept by the name that the test's run was given.
	testimonies map[string][]testimony
}

// newWitness listens on the node's address, which both pods and host tests can reach.
func newWitness(p *project) *witness {
	w := &witness{project: p, testimonies: map[string][]testimony{}}
	node := must(p.client.CoreV1().Nodes().Get(p.Context(), p.onlyNode(), metav1.GetOptions{}))
	internal := slices.IndexFunc(node.Status.Addresses, func(a corev1.NodeAddress) bool { return a.Type == corev1.NodeInternalIP })
	server := httptest.NewUnstartedServer(w)
	p.check(server.Listener.Close())
	server.Listener = must(net.Listen("tcp", net.JoinHostPort(node.Status.Addresses[internal].Address, "0")))
	server.Start()
	p.Cleanup(server.Close)
	w.url = server.URL
	return w
}

func (w *witness) ServeHTTP(reply http.ResponseWriter, request *http.Request) {
	seen, err := w.look(request.Context(), request.URL.Query().Get("answer"))
	if err != nil {
		http.Error(reply, err.Error(), http.StatusBadGateway)
		return
	}
	run := strings.TrimPrefix(request.URL.Path, "/")
	w.mu.Lock()
	defer w.mu.Unlock()
	w.testimonies[run] = append(w.testimonies[run], seen)
}

// take returns what the run's tests have seen since the last call.
func (w *witness) take(run string) []testimony {
	w.mu.Lock()
	defer w.mu.Unlock()
	taken := w.testimonies[run]
	delete(w.testimonies, run)
	return taken
}

// look asks the Service through the API server, unless the test has an answer already.
func (w *witness) look(ctx context.Context, answer string) (testimony, error) {
	core := w.project.client.CoreV1()
	namespace := w.project.namespace
	if answer == "" {
		body, err := core.Services(namespace).ProxyGet("http", "web", "80", "/", nil).DoRaw(ctx)
		if err != nil {
			return testimony{}, err
		}
		answer = string(body)
	}
	seen := testimony{answers: []string{answer}}
	servers, err := core.Pods(namespace).List(ctx, metav1.ListOptions{LabelSelector: serverSelector})
	if err != nil {
		return seen, err
	}
	for _, pod := range servers.Items {
		if !getsRequests(pod) {
			continue
		}
		// A pod that does not answer has given no wrong answer.
		if body, err := core.Pods(namespace).ProxyGet("http", pod.Name, "8080", "/", nil).DoRaw(ctx); err == nil {
			seen.answers = append(seen.answers, string(body))
		}
	}
	migrations, err := core.Pods(namespace).List(ctx, metav1.ListOptions{LabelSelector: "part=migration"})
	if err != nil {
		return seen, err
	}
	for _, pod := range migrations.Items {
		if pod.Status.Phase == corev1.PodSucceeded {
			seen.migrations = append(seen.migrations, pod.Status.ContainerStatuses[0].State.Terminated.Message)
		}
	}
	return seen, nil
}

func getsRequests(pod corev1.Pod) bool {
	isReady := func(c corev1.PodCondition) bool { return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue }
	return pod.DeletionTimestamp == nil && slices.ContainsFunc(pod.Status.Conditions, isReady)
}

// isOf reports whether nothing but that version was seen.
func (t testimony) isOf(version appVersion, app soakApp) bool {
	isOther := func(answer string) bool { return answer != version.String() }
	hasMigrated := !app.hasMigration || slices.Contains(t.migrations, version.String())
	return hasMigrated && !slices.ContainsFunc(t.answers, isOther)
}
