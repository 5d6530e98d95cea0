package cli

import (
	"os"
	"strings"
	"testing"
)

func TestWhichOfSkaffoldsVariablesSetAFlag(t *testing.T) {
	for _, c := range []struct {
		command, flag, variable, value string
		isTaken                        bool
	}{
		{"delete", "force", "SKAFFOLD_FORCE", "true", false},
		{"delete", "force", "VERIFY_FORCE", "true", true},
		{"delete", "namespace", "SKAFFOLD_NAMESPACE", "shop", true},
		{"clean", "dry-run", "SKAFFOLD_DRY_RUN", "true", false},
		{"clean", "run-id", "SKAFFOLD_RUN_ID", "theirs", false},
		{"clean", "all-namespaces", "SKAFFOLD_ALL_NAMESPACES", "true", false},
		{"run", "event-log-file", "SKAFFOLD_EVENT_LOG_FILE", "events", false},
		{"run", "output", "SKAFFOLD_OUTPUT", "json", false},
		{"run", "build-artifacts", "SKAFFOLD_BUILD_ARTIFACTS", "old.json", false},
		{"dev", "images", "SKAFFOLD_IMAGES", "shop:old", false},
		{"deploy", "build-artifacts", "SKAFFOLD_BUILD_ARTIFACTS", "built.json", true},
		{"run", "push", "SKAFFOLD_PUSH", "false", false},
		{"build", "push", "SKAFFOLD_PUSH", "false", true},
		{"job", "image", "SKAFFOLD_IMAGE", "shop", false},
	} {
		for _, place := range []string{"the environment", "skaffold.env"} {
			t.Run(c.command+" with "+c.variable+" in "+place, func(t *testing.T) {
				t.Chdir(t.TempDir())
				t.Setenv(c.variable, c.value)
				if place == "skaffold.env" {
					check(t, os.Unsetenv(c.variable))
					check(t, os.WriteFile("skaffold.env", []byte(c.variable+"="+c.value), 0o600))
				}
				cmd, _, err := newRootCommand(&options{}, "verify").Find([]string{c.command})
				check(t, err)
				check(t, cmd.ParseFlags(nil))
				check(t, applyEnvironment(cmd))
				if isTaken := cmd.Flags().Lookup(c.flag).Changed; isTaken != c.isTaken {
					t.Errorf("--%s is set: %t, want %t", c.flag, isTaken, c.isTaken)
				}
			})
		}
	}
}

func TestTheSharedFlagsExistAndAreInTheManual(t *testing.T) {
	manual, err := os.ReadFile("../../docs/skaffold.md")
	check(t, err)
	root := newRootCommand(&options{}, "verify")
	build, _, err := root.Find([]string{"build"})
	check(t, err)
	for _, name := range sharedFlags {
		if root.Flag(name) == nil && build.Flag(name) == nil {
			t.Errorf("there is no flag --%s", name)
		}
		if variable := strings.ToUpper(strings.ReplaceAll(name, "-", "_")); !strings.Contains(string(manual), "`"+variable+"`") {
			t.Errorf("the manual does not list %s", variable)
		}
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
