//go:build integration

package integration

import (
	"fmt"
	"net/http"
	"strings"
	"syscall"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/verify/verify/integration/faultproxy"
)

func TestAnEventIsFoundBehindAPageOfOthers(t *testing.T) {
	p := newProject(t)
	// The API server lists by name, so these come before the test's own.
	for number := range 1100 {
		must(p.client.CoreV1().Events(p.namespace).Create(p.Context(), &corev1.Event{
			ObjectMeta:     metav1.ObjectMeta{Name: fmt.Sprint("another-", number)},
			InvolvedObject: corev1.ObjectReference{Kind: "Pod", Namespace: p.namespace, Name: "another"},
		}, metav1.CreateOptions{}))
	}
	isForEvents := func(r *http.Request) bool { return strings.HasSuffix(r.URL.Path, "/events") }
	watchesEvents := func(r *http.Request) bool { return isForEvents(r) && faultproxy.Watches(r) }
	proxy := p.through(faultproxy.On(watchesEvents, faultproxy.Answer(403)))

	// Only an Event tells of this.
	p.script("true", volume("hostPath: {path: /no/such/folder, type: Directory}")...)
	run := p.start("--patience=3m").awaits(`volume "data" cannot be mounted`)
	run.signal(syscall.SIGINT).finishes(130)
	if proxy.Count(func(r *http.Request) bool { return isForEvents(r) && r.URL.Query().Has("continue") }) == 0 {
		t.Error("the Events were not read in pages")
	}
}
