package daemon

import (
	"slices"
	"testing"
)

func TestPodmansSocketStandsInForDockers(t *testing.T) {
	const dockers, roots, users = "/var/run/docker.sock", "/run/podman/podman.sock", "/run/user/1/podman/podman.sock"
	for _, c := range []struct {
		sockets []string
		want    string
	}{
		{nil, ""},
		{[]string{dockers, roots, users}, ""},
		{[]string{roots, users}, "unix://" + users},
		{[]string{roots}, "unix://" + roots},
	} {
		exists := func(path string) bool { return slices.Contains(c.sockets, path) }
		if got := podmanHost("/run/user/1", exists); got != c.want {
			t.Errorf("%v: got %q, want %q", c.sockets, got, c.want)
		}
	}
}
