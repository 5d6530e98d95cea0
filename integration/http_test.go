//go:build integration

package integration

import (
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
)

// outcomes wants the summary's row of each test to have that outcome and code, as in "failed check-unmet".
func (r *process) outcomes(want map[string]string) *process {
	r.Helper()
	for test, ending := range want {
		outcome, code, _ := strings.Cut(ending, " ")
		r.says(fmt.Sprintf(`(?m)^  %s +%s +\S+ *%s$`, outcome, strings.ReplaceAll(test, "+", `\+`), code))
	}
	return r
}

func (p *project) serves(handler http.HandlerFunc) (url string) {
	server := httptest.NewServer(handler)
	p.Cleanup(server.Close)
	return server.URL
}

func TestHTTPThroughAService(t *testing.T) {
	p := newProject(t)
	p.write("app.yaml", web("hello", "")+`
---
{apiVersion: v1, kind: Service, metadata: {name: two}, spec: {selector: {app: web},
  ports: [{name: open, port: 80, targetPort: http}, {name: closed, port: 81, targetPort: 9}]}}`)
	p.config(rawApp + p.text(`
		defaults: {within: 4s, http: {service: web}}
		verify:
		  - {name: plain, within: 1m, http: {expect: {body: '^hello\n$', headers: {content-type: text/html}}}}
		  - {name: by-port, within: 1m, http: {service: two, port: open}}
		  - {name: not-found, needs: [plain], http: {path: /nothing}}
		  - {name: other-word, needs: [plain], http: {expect: {body: goodbye}}}
		  - {name: closed, needs: [plain], http: {service: two, port: 81}}
		  - {name: which-port, http: {service: two}}
		  - {name: no-service, http: {service: wbe, expect: {status: 5xx}}}`))
	p.run(1, "run").outcomes(map[string]string{
		"plain": "passed", "by-port": "passed", "not-found": "failed check-unmet", "other-word": "failed check-unmet",
		"closed": "error check-not-made", "which-port": "error step-failed", "no-service": "error check-not-made",
	}).says(`GET http://web/nothing: status: wanted 2xx, got 404`, "wanted a match of `goodbye`, got \"hello",
		"no whole reply: the node says: connection refused\n", `service/two leads to port \d+ of pod`,
		"does not have exactly one port", "service/wbe does not exist", `waiting: GET http://web/nothing`)
	p.wantApplication()
}

func TestHTTPDiagnosesAServiceWithNoPod(t *testing.T) {
	p := newProject(t)
	p.apply(web("hello", "image: 'busybox:nope'"))
	p.await("the pull to fail", func() bool { return strings.Contains(p.kubectl("get", "pods"), "Image") })
	p.config("verify: [{name: check, within: 1s, http: {service: web}}]")
	p.run(3).says("service/web has no ready pod", `cannot pull image "busybox:nope"`, "fix: +Correct the image")
}

func TestHTTPNeedsNoClusterForAnAddress(t *testing.T) {
	p := newProject(t)
	var posts, polls atomic.Int32
	p.kubeconfig = "/nonexistent"
	p.env = []string{"TOKEN=hunter2-token", "SERVER=" + p.serves(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/echo":
			body, _ := io.ReadAll(r.Body)
			_, _ = fmt.Fprintf(w, `{"type": %q, "auth": %q, "sent": %s}`, r.Header.Get("Content-Type"), r.Header.Get("Authorization"), body)
		case "/private":
			http.Redirect(w, r, "/login", http.StatusFound)
		case "/create":
			w.WriteHeader(map[bool]int{true: http.StatusCreated, false: http.StatusConflict}[posts.Add(1) == 1])
		case "/later":
			_, _ = fmt.Fprintf(w, `{"polls": %d}`, polls.Add(1))
		case "/endless":
			for err := error(nil); err == nil; {
				_, err = w.Write(make([]byte, 1<<16))
			}
		default:
			_, _ = io.WriteString(w, `{"cents": 350, "tags": ["hot"]}`)
		}
	})}
	p.config(p.text(`
		defaults: {http: {url: "{{.SERVER}}"}}
		verify:
		  - name: echo
		    secretEnv: [TOKEN]
		    http:
		      path: /echo
		      headers: {Authorization: "Bearer {{.TOKEN}}"}
		      body: {item: tea}
		      expect: {json: {type: application/json, sent: {item: tea}}, cel: "json.auth.endsWith('token') && status == 200"}
		  - {name: leak, secretEnv: [TOKEN], http: {path: /echo, headers: {Authorization: "{{.TOKEN}}"}, body: "1", expect: {json: {auth: x}}}}
		  - {name: later, http: {path: /later, expect: {cel: "json.polls >= 3"}}}
		  - {name: stream, http: {path: /endless}}
		  - {name: too-large, http: {path: /endless, expect: {body: x}}}
		  - {name: redirect, within: 1s, http: {path: /private}}
		  - {name: second-post, http: {path: /create, method: post, expect: {status: 409}}}
		  - {name: price, within: 1s, http: {expect: {json: {cents: 375, error: null}}}}
		  - {name: misspelt, within: 1s, http: {expect: {cel: "json.tgas.size() > 0"}}}
		  - {name: wrong-type, within: 1s, http: {expect: {cel: "json.cents.startsWith('3')"}}}`))
	p.run(1).outcomes(map[string]string{
		"echo": "passed", "later": "passed", "stream": "passed", "leak": "failed check-unmet", "too-large": "error check-not-made",
		"redirect": "failed check-unmet", "second-post": "failed check-unmet", "price": "failed check-unmet",
		"misspelt": "failed check-unmet", "wrong-type": "error check-invalid",
	}).says("larger than 8 MiB", "got 302, a redirect to /login", "wanted 409, got 201", "json.cents: wanted 375, got 350",
		"json.error: wanted null, got nothing", "json.tgas is not there").never("hunter2")
	if posts.Load() != 1 {
		t.Errorf("the POST was sent %d times", posts.Load())
	}
}

func TestHTTPChecksCertificates(t *testing.T) {
	p := newProject(t)
	server := httptest.NewTLSServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	t.Cleanup(server.Close)
	p.write("ca.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
	p.config("defaults: {within: 2s, http: {url: " + server.URL + "}}" + p.text(`
		verify:
		  - {name: trusted, http: {tls: {caFile: ca.pem}}}
		  - {name: insecure, http: {tls: {insecure: true}}}
		  - {name: unknown, http: {tls: true}}
		  - {name: other-name, http: {tls: {caFile: ca.pem, serverName: shop.test}}}`))
	p.run(3).outcomes(map[string]string{
		"trusted": "passed", "insecure": "passed", "unknown": "error check-not-made", "other-name": "error check-not-made",
	}).says("unknown authority", "not shop.test")
}

func TestLintFindsTheSlipsOfChecks(t *testing.T) {
	p := newProject(t)
	p.config(p.text(`verify:
- {name: a, http: {service: web, expect: {cel: "json.cents >"}}}
- {name: b, http: {service: web, expect: {body: "(tea"}}}
- {name: c, assert: [{resource: pods, cel: "objcet.status"}]}
- {name: d, assert: [{selector: "app in"}]}
- {name: e, refused: {file: absent.yaml, message: "["}}
- {name: f, http: {url: "shop/price", expect: {status: ok}}}
- {name: g, assert: [{resource: pods, cel: "object.metadata.name.matches('[')"}]}
- {name: h, goTest: {flags: [-race]}}`))
	p.run(2, "lint").says(`:3:\d+: invalid expression`, `:4:\d+: .*missing closing \)`, `:5:\d+: .*undeclared reference to 'objcet'`,
		`:6:\d+: invalid selector`, `:7:\d+: absent.yaml matches no manifest`, `:7:\d+: .*missing closing \]`, `:8:\d+: the address must begin`,
		`:8:\d+: "ok" is neither`, `:9:\d+: invalid expression`, `:10:\d+: -race needs cgo`)
}
