package config_test

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/verify/verify/pkg/config"
)

func namesOfTests(pipeline *config.Pipeline) []string {
	var names []string
	for _, test := range pipeline.Tests {
		names = append(names, test.Name)
	}
	return names
}

// The tests wanted are those that the released `verify list` printed.
func TestTheReleasedConfigStillLoads(t *testing.T) {
	t.Chdir("testdata/released")
	usual := []string{"in-cluster", "in-docker", "on-host"}
	for profile, want := range map[string][]string{
		"ci": append([]string{"required"}, usual...), "other": {"other"},
		"by-date": usual, "by-env": usual, "by-inputs": usual, "by-sha": usual, "unsupported": usual,
	} {
		pipeline, err := config.Load(t.Context(), config.Options{Profiles: []string{profile}})
		if err != nil {
			t.Errorf("profile %s: %v", profile, err)
			continue
		}
		if got := namesOfTests(pipeline); !slices.Equal(got, want) {
			t.Errorf("profile %s: got the tests %v, want %v", profile, got, want)
		}
	}
}

func TestTheReleasedConfigKeepsItsMeaning(t *testing.T) {
	t.Chdir("testdata/released")
	pipeline, err := config.Load(t.Context(), config.Options{
		Command: "run", KubeContext: "staging", Env: map[string]string{"RELEASED_SAMPLE": "ci"},
	})
	if err != nil {
		t.Fatal(err)
	}
	test, module := pipeline.Tests[1], pipeline.Modules[1]
	for _, c := range []struct {
		what      string
		got, want int
	}{
		{"retries, which the activated profile patches", test.Retries, 3},
		{"shards", test.Shards, 2},
		{"setup steps", len(pipeline.Setup), 19},
		{"teardown steps", len(pipeline.Teardown), 3},
		{"actions", len(pipeline.Actions), 1},
		{"artifacts", len(module.Build.Artifacts), 5},
		{"releases", len(module.Releases()), 3},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %d, want %d", c.what, c.got, c.want)
		}
	}
}

func TestTheReleasedKeysOfRequiresAreStillKnown(t *testing.T) {
	repository := t.TempDir()
	if err := os.CopyFS(repository, os.DirFS("testdata/released")); err != nil {
		t.Fatal(err)
	}
	for _, args := range []string{"init -b main", "add .", "-c user.name=t -c user.email=t@example.com commit -m sample"} {
		git := exec.Command("git", strings.Fields(args)...)
		git.Dir = repository
		if out, err := git.CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v: %s", args, err, out)
		}
	}
	sample, err := os.ReadFile("testdata/released/from-git.yaml")
	if err != nil {
		t.Fatal(err)
	}
	text := strings.Replace(string(sample), "REPOSITORY", repository, 1)
	pipeline, err := config.Load(t.Context(), config.Options{
		File: "-", Stdin: strings.NewReader(text), Profiles: []string{"extra"}, CacheDir: t.TempDir(),
	})
	if err != nil {
		t.Fatal(err)
	}
	if got := namesOfTests(pipeline); !slices.Equal(got, []string{"required"}) {
		t.Errorf("got the tests %v from git", got)
	}

	_, err = config.Load(t.Context(), config.Options{File: "testdata/released/refused.yaml"})
	if err == nil || strings.Count(err.Error(), "a config in Google Cloud cannot be required") != 2 {
		t.Errorf("got %v, want both entries refused with the reason", err)
	}
}
