package build

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/verify/verify/internal/stage/build/bazel"
	"github.com/verify/verify/internal/stage/build/builder"
	"github.com/verify/verify/internal/stage/build/buildpacks"
	"github.com/verify/verify/internal/stage/build/custom"
	"github.com/verify/verify/internal/stage/build/docker"
	"github.com/verify/verify/internal/stage/build/jib"
	"github.com/verify/verify/internal/stage/build/kaniko"
	"github.com/verify/verify/internal/stage/build/ko"
)

// kinds lists the builders.
var kinds = []builder.Kind{
	docker.Kind,
	ko.Kind,
	custom.Kind,
	jib.Kind,
	buildpacks.Kind,
	bazel.Kind,
	kaniko.Kind,
}

// chosenKinds lists the builders that the artifact has settings for. Check allows one at most.
func (a Artifact) chosenKinds() []builder.Kind {
	var chosen []builder.Kind
	for _, kind := range kinds {
		if kind.IsChosen(a.Artifact) {
			chosen = append(chosen, kind)
		}
	}
	return chosen
}

func (a Artifact) kind() builder.Kind {
	if a.GoTests != nil {
		return ko.TestsKind(a.GoTests)
	}
	if chosen := a.chosenKinds(); len(chosen) > 0 {
		return chosen[0]
	}
	return docker.Kind
}

// Unsupported names a key with which the artifact's image cannot be made here. It is empty if there is none.
func (a Artifact) Unsupported() string {
	if a.Kaniko == nil {
		return ""
	}
	return kaniko.RefusedKey(*a.KanikoSettings())
}

// FindTool fails if this machine lacks the program that would build the artifact.
func (a Artifact) FindTool() error {
	kind := a.kind()
	if kind.FindTool == nil {
		return nil
	}
	if err := kind.FindTool(a.Artifact, a.dir()); err != nil {
		return a.Module.Errorf(a.Key+"."+kind.Key, "%s cannot be built here: %v; %s", a.Image, err, supplyHint)
	}
	return nil
}

// Departures says how the artifact's build differs from what its config asks of Skaffold.
func (a Artifact) Departures() []string {
	var departures []string
	if elsewhere := a.skaffoldsPlace(); elsewhere != "" {
		how := "with " + a.kind().Key
		if a.Kaniko != nil || a.kind().Key == docker.Kind.Key {
			how = "from its Dockerfile with Docker"
		}
		departures = append(departures, fmt.Sprintf("%s is built on this machine %s, and not %s", a.Image, how, elsewhere))
	}
	if settings := a.KanikoSettings(); settings != nil && len(settings.Destination) > 0 {
		names := strings.Join(settings.Destination, ", ")
		departures = append(departures, fmt.Sprintf("%s is not pushed to its kaniko.destination, %s", a.Image, names))
	}
	if a.Ko != nil {
		file := filepath.Join(a.dir(), a.Ko.Dir, ".ko.yaml")
		if _, err := os.Stat(file); err == nil {
			const message = "%s is not read; write its base image and flags under the ko key of %s"
			departures = append(departures, fmt.Sprintf(message, file, a.Image))
		}
	}
	return departures
}

// skaffoldsPlace is where Skaffold would build the artifact. It is empty for this machine.
func (a Artifact) skaffoldsPlace() string {
	switch {
	case a.Kaniko != nil:
		return "by kaniko"
	case a.Module.Build.GoogleCloudBuild != nil:
		return "in Google Cloud Build"
	case a.Module.Build.Cluster != nil && a.Custom == nil:
		return "in the cluster"
	}
	return ""
}
