package image

import (
	"fmt"
	"regexp"
	"strings"
)

var notInVariable = regexp.MustCompile(`\W`)

// partsOf gives the parts of a reference under Skaffold's names for them.
func partsOf(built Built, repository, version string) map[string]string {
	tag, digest, _ := strings.Cut(strings.TrimPrefix(version, ":"), "@")
	// As in Skaffold, the acme of acme/shop counts as a domain, so that a chart can join the two parts with a slash.
	domain, rest, _ := strings.Cut(repository, "/")
	if rest == "" {
		domain, rest = "", repository
	}
	return map[string]string{
		"IMAGE_NAME": built.Name, "IMAGE_FULLY_QUALIFIED": built.Tag, "IMAGE_REPO": repository, "IMAGE_TAG": tag, "IMAGE_DIGEST": digest,
		"IMAGE_DOMAIN": domain, "IMAGE_REPO_NO_DOMAIN": rest,
	}
}

// suffixes end the names of an image's variables: its name, and its position, with nothing for the first.
func suffixes(position int, name string) []string {
	byName := "_" + notInVariable.ReplaceAllString(name, "_")
	if position == 0 {
		return []string{byName, ""}
	}
	return []string{byName, fmt.Sprint(position + 1)}
}

// VarNames lists the variables that AddVars sets for the image at that position, counted from 0.
func VarNames(position int, name string) []string {
	var names []string
	for part := range partsOf(Built{}, "", "") {
		for _, suffix := range suffixes(position, name) {
			names = append(names, part+suffix)
		}
	}
	return names
}

// AddVars gives templates the parts of each image's reference.
func AddVars(vars map[string]string, images []Built) {
	for position, built := range images {
		repository, version, err := Split(built.Tag)
		if err != nil {
			continue // not built yet
		}
		for part, value := range partsOf(built, repository, version) {
			for _, suffix := range suffixes(position, built.Name) {
				vars[part+suffix] = value
			}
		}
	}
}
