//go:build integration

package integration

import (
	"crypto/sha256"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
)

// registry serves a misbehaving registry to the node, and returns its address.
func (p *project) registry(handler http.HandlerFunc) string {
	p.needsLocalNode()
	server := httptest.NewServer(handler)
	p.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

func answering(code int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", `Basic realm="registry"`)
		w.WriteHeader(code)
	}
}

func forAnotherPlatform(w http.ResponseWriter, _ *http.Request) {
	const mediaType = "application/vnd.oci.image.index.v1+json"
	index := `{"schemaVersion":2,"mediaType":"` + mediaType + `","manifests":[{"mediaType":"application/vnd.oci.image.manifest.v1+json",` +
		`"size":2,"digest":"sha256:` + strings.Repeat("0", 64) + `","platform":{"os":"plan9","architecture":"mips"}}]}`
	w.Header().Set("Content-Type", mediaType)
	w.Header().Set("Content-Length", fmt.Sprint(len(index)))
	w.Header().Set("Docker-Content-Digest", fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(index))))
	_, _ = io.WriteString(w, index)
}

// untrustedRegistry listens on the node's own address, since runtimes do not check certificates on loopback.
func (p *project) untrustedRegistry() string {
	p.needsLocalNode()
	server := httptest.NewUnstartedServer(answering(http.StatusOK))
	p.check(server.Listener.Close())
	server.Listener = must(new(net.ListenConfig).Listen(p.Context(), "tcp", "10.200.0.1:0"))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	p.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

func TestPullFailures(t *testing.T) {
	t.Parallel()
	for code, c := range map[string]struct {
		image func(*project) string
		// message is from the registry's or the runtime's own words.
		message string
		waits   bool
	}{
		"image-not-found":      {func(*project) string { return "busybox:no-such-tag" }, "not found", false},
		"image-name-invalid":   {func(*project) string { return "Busy::box" }, "invalid reference format", false},
		"image-never-pull":     {func(*project) string { return "absent:1" }, "not present with pull policy of Never", false},
		"image-denied":         {func(p *project) string { return p.registry(answering(401)) + "/app:1" }, "no basic auth credentials|401", false},
		"image-wrong-platform": {func(p *project) string { return p.registry(forAnotherPlatform) + "/app:1" }, "no match for platform", false},
		"image-tls":            {func(p *project) string { return p.untrustedRegistry() + "/app:1" }, "x509", false},
		"image-throttled":      {func(p *project) string { return p.registry(answering(429)) + "/app:1" }, "429 Too Many Requests", true},

		"image-registry-unreachable": {func(*project) string { return "127.0.0.1:1/app:1" }, "connection refused", true},
	} {
		t.Run(code, func(t *testing.T) {
			p := newProject(t)
			image, policy := c.image(p), "IfNotPresent"
			if code == "image-never-pull" {
				policy = "Never"
			}
			p.tests(fmt.Sprintf("- {name: check, container: {image: %q, imagePullPolicy: %s}}", image, policy))
			r := p.diagnosed("error", code).says(regexp.QuoteMeta(image)+`" for container "check"`, c.message, "fix: ")
			if waited := strings.Contains(r.all(), "waiting: cannot pull"); waited != c.waits {
				t.Errorf("waited: %t, want %t", waited, c.waits)
			}
		})
	}
}

func TestInitImageMissing(t *testing.T) {
	p := newProject(t)
	p.script("true", "pod: {initContainers: [{name: warm-up, image: 'busybox:nope'}]}")
	p.diagnosed("error", "image-not-found").says(`"busybox:nope" for init container "warm-up"`)
}

func TestRegistryThatHeals(t *testing.T) {
	p := newProject(t)
	var healthy atomic.Bool
	upstream := httputil.NewSingleHostReverseProxy(must(url.Parse("http://127.0.0.1:5000")))
	address := p.registry(func(w http.ResponseWriter, r *http.Request) {
		if healthy.Load() {
			upstream.ServeHTTP(w, r)
		} else {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	})
	p.tests("- {name: check, container: {image: '" + address + "/library/busybox:1.35', command: ['true']}}")
	r := p.start().awaits("waiting: cannot pull .* the registry is unreachable")
	healthy.Store(true)
	r.finishes(0)
}
