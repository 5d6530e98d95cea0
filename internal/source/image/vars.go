package image

import (
	"fmt"
	"regexp"
	"strings"
)

var notInVariable = regexp.MustCompile(`\W`)

// variableSuffix is how an image's name appears in the names of its variables.
func variableSuffix(name string) string { return "_" + notInVariable.ReplaceAllString(name, "_") }

// AddVars gives templates the parts of each image's reference, under Skaffold's names:
// suffixed by the image's name, and by its position, with nothing for the first.
func AddVars(vars map[string]string, images []Built) {
	for i, built := range images {
		repository, version, err := Split(built.Tag)
		if err != nil {
			continue // not built yet
		}
		tag, digest, _ := strings.Cut(strings.TrimPrefix(version, ":"), "@")
		domain, rest, _ := strings.Cut(repository, "/")
		if rest == "" || !strings.ContainsAny(domain, ".:") && domain != "localhost" {
			domain, rest = "", repository
		}
		parts := map[string]string{
			"IMAGE_NAME": built.Name, "IMAGE_FULLY_QUALIFIED": built.Tag, "IMAGE_REPO": repository, "IMAGE_TAG": tag, "IMAGE_DIGEST": digest,
			"IMAGE_DOMAIN": domain, "IMAGE_REPO_NO_DOMAIN": rest,
		}
		for name, value := range parts {
			vars[name+variableSuffix(built.Name)] = value
			if i > 0 {
				name += fmt.Sprint(i + 1)
			}
			vars[name] = value
		}
	}
}
