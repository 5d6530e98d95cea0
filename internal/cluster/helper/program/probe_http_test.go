//go:build linux

package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/verify/verify/internal/cluster/helper/wire"
)

func TestAProbeFollowsRedirectsWithinItsHost(t *testing.T) {
	routes := http.NewServeMux()
	routes.HandleFunc("/up", func(http.ResponseWriter, *http.Request) {})
	for from, to := range map[string]string{"/to-up": "/up", "/to-gone": "/gone", "/away": "http://elsewhere.invalid/", "/loop": "/loop"} {
		routes.Handle(from, http.RedirectHandler(to, http.StatusFound))
	}
	server := httptest.NewServer(routes)
	defer server.Close()
	for path, want := range map[string]string{
		"/up": "<nil>", "/gone": "404", "/to-up": "<nil>", "/to-gone": "404", "/away": "<nil>", "/loop": "again and again",
	} {
		request := "GET " + path + " HTTP/1.1\r\nHost: web\r\nConnection: close\r\n\r\n"
		err := tryNetwork(wire.Probe{Address: server.Listener.Addr().String(), Request: request, Timeout: time.Minute})
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %s", path, err, want)
		}
	}
}
