package podsecurity

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/verify/verify/internal/cluster/kube"
)

func TestUserIn(t *testing.T) {
	for name, c := range map[string]struct {
		idRange              string
		mayRead, isOpenShift bool
		want                 *int64
	}{
		"another cluster":              {mayRead: true, want: new(NonRootUser)},
		"another cluster, no right":    {want: new(NonRootUser)},
		"a range with a count":         {"1000620000/10000", true, true, new(int64(1000620000))},
		"a range with an end":          {"5000-5999", true, true, new(int64(5000))},
		"a range that begins at root":  {"0/10", true, true, nil},
		"no range yet":                 {"", true, true, nil},
		"a range that may not be read": {"5000/10", false, true, nil},
	} {
		t.Run(name, func(t *testing.T) {
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				w.Header().Set("Content-Type", "application/json")
				isOfNamespace := r.URL.Path == "/api/v1/namespaces/n"
				switch {
				case isOfNamespace && !c.mayRead:
					w.WriteHeader(http.StatusForbidden)
				case isOfNamespace:
					_, _ = fmt.Fprintf(w, `{"metadata": {"annotations": {%q: %q}}}`, rangeAnnotation, c.idRange)
				case r.URL.Path != "/apis/security.openshift.io" || !c.isOpenShift:
					w.WriteHeader(http.StatusNotFound)
				}
			}))
			defer server.Close()
			got, err := UserIn(t.Context(), kubernetes.NewForConfigOrDie(&rest.Config{Host: server.URL}), kube.Retry{}, "n")
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}
