// Package version says which build of the program this is.
package version

import (
	"cmp"
	"fmt"
	"regexp"
	"runtime"
	"runtime/debug"
	"strings"
)

// stamp is "VERSION COMMIT". The linker sets it for a release.
var stamp string

// pseudoVersion is what Go calls a commit that has no tag.
var pseudoVersion = regexp.MustCompile(`\d{14}-([0-9a-f]{12})`)

// String reads like "v1.2.0 (commit 0123456789ab, go1.26.8 linux/amd64)".
func String() string {
	info, _ := debug.ReadBuildInfo()
	return fmt.Sprintf("%s, %s %s/%s)", describe(stamp, cmp.Or(info, &debug.BuildInfo{})), runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

func describe(stamp string, info *debug.BuildInfo) string {
	version, commit, _ := strings.Cut(stamp, " ")
	version = cmp.Or(version, strings.Trim(info.Main.Version, "()"), "devel")
	for _, setting := range info.Settings {
		if setting.Key == "vcs.revision" {
			commit = cmp.Or(commit, setting.Value)
		}
	}
	if match := pseudoVersion.FindStringSubmatch(version); match != nil {
		commit = cmp.Or(commit, match[1])
	}
	switch {
	case commit != "":
		return fmt.Sprintf("%s (commit %.12s", version, commit)
	case version != "devel":
		return version + " (the commit of that tag" // all that `go install` records of a release
	}
	return version + " (commit unknown"
}
