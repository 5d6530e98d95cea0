package build

import (
	"github.com/verify/verify/internal/stage/build/builder"
	"github.com/verify/verify/internal/stage/build/custom"
	"github.com/verify/verify/internal/stage/build/docker"
	"github.com/verify/verify/internal/stage/build/ko"
)

// kinds lists the builders.
var kinds = []builder.Kind{
	docker.Kind,
	ko.Kind,
	custom.Kind,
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
	if chosen := a.chosenKinds(); len(chosen) > 0 {
		return chosen[0]
	}
	return docker.Kind
}

// Unsupported names the artifact's builder if that is not one of ours.
func (a Artifact) Unsupported() string {
	switch {
	case a.Bazel != nil:
		return "bazel"
	case a.Jib != nil:
		return "jib"
	case a.Kaniko != nil:
		return "kaniko"
	case a.Buildpacks != nil:
		return "buildpacks"
	case a.Module.Build.Cluster != nil:
		return "build.cluster"
	case a.Module.Build.GoogleCloudBuild != nil:
		return "build.googleCloudBuild"
	}
	return ""
}
