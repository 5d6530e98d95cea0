package deploy

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/verify/verify/internal/source/template"
	"github.com/verify/verify/internal/stage/deploy/helm"
	"github.com/verify/verify/internal/sys/watch"
	"github.com/verify/verify/pkg/config"
)

func TestWhatAHookWritesIsReadLateAndCancelsNoRound(t *testing.T) {
	t.Chdir(t.TempDir())
	text := strings.NewReader("apiVersion: verify/v1\nmanifests: {rawYaml: [made.yaml]}")
	pipeline, err := config.Load(t.Context(), config.Options{File: "-", Stdin: text})
	if err != nil {
		t.Fatal(err)
	}
	module, err := Read(t.Context(), pipeline.Modules[0], Options{Options: helm.Options{HooksComeFirst: true}}, template.Vars{})
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile("made.yaml", []byte("apiVersion: v1\nkind: Secret\nmetadata: {name: s}"), 0o644); err != nil {
		t.Fatal(err)
	}

	var inputs []watch.Input
	rendered, err := module.Render(t.Context(), Values{Reads: func(input watch.Input) { inputs = append(inputs, input) }})
	if err != nil || len(rendered.Objects) != 1 {
		t.Fatalf("it renders %v, with the error %v", rendered.Objects, err)
	}
	if !slices.Equal(inputs, []watch.Input{watch.Path("made.yaml").AsGuess()}) {
		t.Errorf("the inputs are %v", inputs)
	}
}
