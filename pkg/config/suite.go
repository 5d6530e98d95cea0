package config

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// A slip of the finger should not flood a cluster.
const (
	maxRetries = 100
	maxShards  = 1000
)

func (l *loader) checkSuiteKeys(test *Test) {
	refuse := func(key, format string, args ...any) { l.Problems.Add(test.Errorf(key, format, args...)) }
	if test.Retries < 0 || test.Retries > maxRetries {
		refuse("retries", "retries must be from 0 to %d", maxRetries)
	}
	if !test.node.Get("shards").Absent() && (test.Shards < 1 || test.Shards > maxShards) {
		refuse("shards", "shards must be from 1 to %d", maxShards)
	}
	for i, tag := range test.Tags {
		if strings.TrimSpace(tag) != tag || tag == "" || strings.Contains(tag, ",") {
			refuse(fmt.Sprint("tags.", i), "--tags could not name %q: a tag holds no comma, and no space at its ends", tag)
		}
	}
	for i, name := range test.SecretEnv {
		// The message leaves it out, since a value may have been written here by mistake.
		if !variableName.MatchString(name) {
			refuse(fmt.Sprint("secretEnv.", i), "secretEnv lists only the names of variables; their values come from the caller's environment")
		}
	}
	for i, pattern := range test.Watch {
		if pattern == "" || !doublestar.ValidatePattern(pattern) {
			refuse(fmt.Sprint("watch.", i), "%q is not a path or glob", pattern)
		}
	}
	l.checkUses(test)
	l.checkContainerPaths(test)
}

func (l *loader) checkUses(test *Test) {
	if len(test.Uses) == 0 && !test.node.Get("uses").Absent() {
		l.Problems.Add(test.Errorf("uses", "uses names no part of the application; leave it out, or write null to remove a default"))
	}
	for i, resource := range test.Uses {
		kind, name, _ := strings.Cut(resource, "/")
		if kind == "" || name == "" || strings.ContainsAny(name, "/*?") || strings.ContainsAny(resource, " ,{") {
			l.Problems.Add(test.Errorf(fmt.Sprint("uses.", i), "%q is not of the form KIND/NAME, as in deployment/cart", resource))
		}
	}
}

func (l *loader) checkContainerPaths(test *Test) {
	check := func(key, target string) {
		if !path.IsAbs(target) || path.Clean(target) == "/" || strings.Contains(target, ":") {
			l.Problems.Add(test.Errorf(key, "%q must be an absolute path in the container, below / and without a colon", target))
		}
	}
	seen := map[string]bool{}
	for _, target := range slices.Sorted(maps.Keys(test.Files)) {
		if test.node.Get("files", target).Absent() {
			delete(test.Files, target) // null removes a default
			continue
		}
		check("files."+target, target)
		if test.Files[target] == "" {
			l.Problems.Add(test.Errorf("files."+target, "name the file or folder to put at %s", target))
		}
		seen[path.Clean(target)] = true
	}
	for i, folder := range test.Outputs {
		check(fmt.Sprint("outputs.", i), folder)
		if seen[path.Clean(folder)] {
			l.Problems.Add(test.Errorf(fmt.Sprint("outputs.", i), "%s is also under files; outputs need a folder of their own, which may lie inside it", folder))
		}
	}
}
