package httpcheck

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/verify/verify/internal/executor"
	"github.com/verify/verify/internal/source/textfile"
)

// request is what each try sends.
type request struct {
	method  string
	address *url.URL
	headers http.Header
	body    []byte
	tls     *tls.Config
}

func (r *request) String() string { return r.method + " " + r.address.Redacted() }

// isSafe reports whether the method is one that changes nothing.
func (r *request) isSafe() bool {
	return slices.Contains([]string{http.MethodGet, http.MethodHead, http.MethodOptions}, r.method)
}

func readRequest(test executor.Test) (*request, error) {
	written := test.HTTP
	r := &request{method: cmp.Or(strings.ToUpper(written.Method), http.MethodGet), headers: http.Header{"User-Agent": {"verify"}}}
	if written.Body != nil {
		r.method = cmp.Or(strings.ToUpper(written.Method), http.MethodPost)
		r.setBody(*written.Body)
	}
	var problems textfile.Problems
	// A method is a token, as a header's name is.
	if !httpguts.ValidHeaderFieldName(r.method) && !test.IsUnfinished(r.method) {
		problems.Add(test.Errorf("http.method", "%q is not a method", written.Method))
	}
	for name, value := range written.Headers {
		// The message leaves the value out, since it may be a secret.
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) && !test.IsUnfinished(value) {
			problems.Add(test.Errorf("http.headers."+name, "the name or the value of header %q holds a character that HTTP does not allow", name))
		}
		r.headers.Set(name, value)
	}
	problems.Add(r.setAddress(test))
	problems.Add(r.setTLS(test))
	return r, problems.Err()
}

func (r *request) setBody(written json.RawMessage) {
	var text string
	if json.Unmarshal(written, &text) == nil {
		r.body = []byte(text)
		return
	}
	r.body = written
	r.headers.Set("Content-Type", "application/json")
}

// setAddress gives a Service the name by which a pod of its namespace knows it.
func (r *request) setAddress(test executor.Test) error {
	written := test.HTTP
	key, text := "http.url", written.URL
	switch {
	case written.Service != "" && usesTLS(test):
		key, text = "http.service", "https://"+written.Service
	case written.Service != "":
		key, text = "http.service", "http://"+written.Service
	}
	if written.Path != "" {
		text = strings.TrimSuffix(text, "/") + written.Path
	}
	if test.IsUnfinished(text) {
		return nil
	}
	var err error
	r.address, err = url.Parse(text)
	switch {
	case err != nil:
		return test.Errorf(key, "invalid address: %v", withoutAddress(err))
	case r.address.Scheme != "http" && r.address.Scheme != "https" || r.address.Hostname() == "":
		return test.Errorf(key, "the address must begin with http:// or https://, and name a host")
	case usesTLS(test) && r.address.Scheme != "https":
		return test.Errorf("http.tls", "tls needs an address that begins with https://")
	}
	return nil
}

func usesTLS(test executor.Test) bool { return test.HTTP.TLS != nil && !test.HTTP.TLS.IsOff }

func (r *request) setTLS(test executor.Test) error {
	r.tls = &tls.Config{}
	if !usesTLS(test) {
		return nil
	}
	written := test.HTTP.TLS
	r.tls.ServerName, r.tls.InsecureSkipVerify = written.ServerName, written.Insecure
	if written.CAFile == "" || test.IsUnfinished(written.CAFile) {
		return nil
	}
	const key = "http.tls.caFile"
	file, err := textfile.Read(test.Beside(key, written.CAFile))
	if err != nil {
		return test.Errorf(key, "%v", err)
	}
	r.tls.RootCAs = x509.NewCertPool()
	if !r.tls.RootCAs.AppendCertsFromPEM([]byte(file.Text)) {
		return test.Errorf(key, "%s holds no certificate in PEM", file.Name)
	}
	return nil
}

func (r *request) build(ctx context.Context) *http.Request {
	built, _ := http.NewRequestWithContext(ctx, r.method, r.address.String(), bytes.NewReader(r.body)) // readRequest has checked both
	built.Header, built.Host = r.headers.Clone(), r.headers.Get("Host")
	if user := r.address.User; user != nil && built.Header.Get("Authorization") == "" {
		password, _ := user.Password()
		built.SetBasicAuth(user.Username(), password)
	}
	return built
}

// direct is the way to an address from this machine. It is for one request, so that no try reaches a server that has been replaced.
func (r *request) direct() *http.Transport {
	return &http.Transport{Proxy: http.ProxyFromEnvironment, TLSClientConfig: r.tls.Clone(), ForceAttemptHTTP2: true, DisableKeepAlives: true}
}
