package build

import (
	"slices"

	"github.com/verify/verify/internal/source/image"
	"github.com/verify/verify/internal/stage/build/builder"
)

// Earlier is what a run has made or been given so far.
type Earlier struct {
	// Artifacts are all those of the config.
	Artifacts []Artifact
	// Images and Tags go by the artifacts' names. An image that was supplied has no tag.
	Images, Tags map[string]string
}

// siblingsOf lists the other artifacts.
func (e Earlier) siblingsOf(artifact Artifact, options Options) []builder.Sibling {
	var siblings []builder.Sibling
	for _, other := range e.Artifacts {
		if other.Image == artifact.Image {
			continue
		}
		relocated, _ := options.Registry.Relocate(other.ImageName()) // its own build reports a bad name
		siblings = append(siblings, builder.Sibling{
			Image:        other.Image,
			Repositories: []string{image.Repository(other.ImageName()), image.Repository(relocated)},
			Tag:          e.Tags[other.Image],
			Reference:    options.Destination.Registry.ForThisMachine(e.Images[other.Image]),
			IsBase:       slices.Contains(artifact.Bases(), other.Image),
			IsBuiltOnJob: comesAfter(e.Artifacts, other, artifact),
		})
	}
	return siblings
}
