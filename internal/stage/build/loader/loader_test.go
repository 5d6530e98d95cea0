//go:build unix

package loader

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/verify/verify/internal/cluster/site"
	"github.com/verify/verify/internal/stage/build/store"
	"github.com/verify/verify/pkg/result"
)

// The stand-ins keep each node's images in a file, beside a log of the loads.
const (
	engineWithNodes = `case "$*" in
		ps*role=server|ps*role=control-plane) echo one ;;
		ps*) echo two ;;
		exec*) cat "$2" ;;
		save*) echo "$4" >"$3" ;;
	esac`
	engineWithoutNodes = "true"
	loadsOntoOne       = "echo docker.io/library/app:1d >>one"
	loadsOntoBoth      = "echo docker.io/library/app:1d | tee -a one >>two"
)

func standIns(t *testing.T, engineName, engine, load string) {
	dir := t.TempDir()
	t.Chdir(dir)
	t.Setenv("HOME", dir)
	t.Setenv("XDG_CACHE_HOME", dir)
	// Only the stand-ins are on the PATH, and they get the usual one back.
	prologue := fmt.Sprintf("#!/bin/sh\nPATH=%q\n", os.Getenv("PATH"))
	t.Setenv("PATH", dir)
	loader := `if [ "$2" = ls ]; then cat one two; exit; fi; echo "${0##*/} $*" >>log; ` + load
	for name, content := range map[string]string{
		engineName: prologue + engine, "kind": prologue + loader, "k3d": prologue + loader, "minikube": prologue + loader,
		"one": "r.io/pause:1\n", "two": "r.io/pause:1\n", "log": "",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o755); err != nil {
			t.Fatal(err)
		}
	}
}

func load(t *testing.T, product site.Product, archive string) error {
	image := Image{Name: store.Name{Repository: "app", Tag: "v1"}, ID: "sha256:1d", Archive: archive}
	return For(site.Local{Product: product, Name: "dev"}).Load(t.Context(), image, func(result.Event) {})
}

func loads(t *testing.T) []string {
	log, err := os.ReadFile("log")
	if err != nil {
		t.Fatal(err)
	}
	return strings.FieldsFunc(string(log), func(r rune) bool { return r == '\n' })
}

func TestCommands(t *testing.T) {
	for _, c := range []struct {
		product       site.Product
		archive, want string
	}{
		{site.Kind, "", "kind load docker-image app:1d --name dev"},
		{site.Kind, "a.tar", "kind load image-archive a.tar --name dev"},
		{site.K3d, "", "k3d image import app:1d --cluster dev"},
		{site.K3d, "a.tar", "k3d image import a.tar --cluster dev"},
		{site.Minikube, "", "minikube image load app:1d --profile dev"},
	} {
		t.Run(c.want, func(t *testing.T) {
			standIns(t, "docker", engineWithNodes, loadsOntoBoth)
			err := load(t, c.product, c.archive)
			if got := strings.Join(loads(t), "; "); err != nil || got != c.want {
				t.Errorf("got %q and %v", got, err)
			}
		})
	}
}

func TestTheExitCodeIsNotTrusted(t *testing.T) {
	const k3dFails = `echo "ERRO[0001] failed to import images in node 'two'" >&2`
	for _, c := range []struct {
		name         string
		product      site.Product
		engine, load string
		loads        int
		want         string
	}{
		{"one node lacks it", site.K3d, engineWithNodes, loadsOntoOne, 2, "it is not on node two"},
		{"kind too", site.Kind, engineWithNodes, "true", 2, "it is not on node one, node two"},
		{"the second try works", site.K3d, engineWithNodes, "if [ -e tried ]; then " + loadsOntoBoth + "; fi; touch tried", 2, "<nil>"},
		{"a complaint, and nobody to ask", site.K3d, engineWithoutNodes, k3dFails, 2, "failed to import images in node 'two'"},
		{"a complaint that the nodes refute", site.K3d, engineWithNodes, k3dFails + "; " + loadsOntoBoth, 1, "<nil>"},
		{"no complaint, and nobody to ask", site.K3d, engineWithoutNodes, "true", 1, "<nil>"},
		{"minikube loses it", site.Minikube, engineWithoutNodes, "true", 2, "it is not on any node"},
		{"minikube loses it on one node", site.Minikube, engineWithoutNodes, loadsOntoOne + "; echo failed pushing to: two", 2, "two"},
		{"an honest failure", site.Kind, engineWithNodes, "exit 1", 1, "cannot load app:1d into kind cluster dev: `kind load` exited"},
	} {
		t.Run(c.name, func(t *testing.T) {
			standIns(t, "docker", c.engine, c.load)
			got := fmt.Sprint(load(t, c.product, ""))
			if !strings.Contains(got, c.want) || len(loads(t)) != c.loads {
				t.Errorf("got %s after %q", got, loads(t))
			}
		})
	}
}

func TestAnImageThatEveryNodeHasIsNotLoadedAgain(t *testing.T) {
	standIns(t, "docker", engineWithNodes, loadsOntoBoth)
	for range 2 {
		if err := load(t, site.K3d, ""); err != nil {
			t.Fatal(err)
		}
	}
	if len(loads(t)) != 1 {
		t.Errorf("got %q", loads(t))
	}
}

func TestLoadsTakeTurns(t *testing.T) {
	// mkdir fails while another load is under way.
	standIns(t, "docker", engineWithoutNodes, "mkdir busy && sleep 0.1 && rmdir busy")
	var group errgroup.Group
	for range 4 {
		group.Go(func() error { return load(t, site.K3d, "") })
	}
	if err := group.Wait(); err != nil || len(loads(t)) != 4 {
		t.Errorf("got %v after %q", err, loads(t))
	}
}

func TestPodmansImageGoesThroughAnArchive(t *testing.T) {
	standIns(t, "podman", engineWithNodes, `[ "$2" = image-archive ] && tee -a one <"$3" >>two`)
	if err := load(t, site.Kind, ""); err != nil || len(loads(t)) != 1 {
		t.Errorf("got %v after %q", err, loads(t))
	}
}
