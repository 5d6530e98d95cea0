package config

import (
	"fmt"
	"regexp"
	"strconv"

	"github.com/verify/verify/internal/source/yamldoc"
)

const (
	// APIVersion is that of this program's own configs.
	APIVersion = "verify/v1"
	// newestSkaffoldBeta is the N of the newest skaffold/v4betaN that is known.
	newestSkaffoldBeta = 14
)

var skaffoldVersion = regexp.MustCompile(`^skaffold/v([1-9]\d{0,2})(?:(alpha|beta)(\d{1,3}))?$`)

// dialect is what a document's apiVersion changes.
type dialect struct {
	// own is verify/v1, where env values are templates and a test can overlay a required one.
	own bool
	// legacy is any of Skaffold's before skaffold/v3, which kept manifests under deploy.
	legacy bool
	// oldest is any before skaffold/v2beta1, which had other names for several keys.
	oldest bool
	// newer is a schema of the future, whose new keys are no errors.
	newer bool
}

func (l *loader) dialectOf(document *yamldoc.Node) (d dialect, ok bool) {
	version, pos := document.Get("apiVersion").Str(), document.PosOf("apiVersion")
	refuse := func(format string, args ...any) (dialect, bool) {
		l.Problems.Add(pos.Errorf(format, args...))
		return dialect{}, false
	}
	if kind := document.Get("kind").Str(); kind != "" && kind != "Config" {
		return refuse("this is a %s, not a config", kind)
	}
	m := skaffoldVersion.FindStringSubmatch(version)
	switch {
	case version == APIVersion:
		return dialect{own: true}, true
	case version == "":
		return refuse("the config has no apiVersion; start it with `apiVersion: %s`", APIVersion)
	case m == nil:
		return refuse("unknown apiVersion %q; this program reads %s, and skaffold/v1alpha1 or later", version, APIVersion)
	}
	major, _ := strconv.Atoi(m[1])
	step, _ := strconv.Atoi(m[3])
	switch stage := m[2]; {
	case major < 2 || major == 2 && stage == "alpha":
		return dialect{legacy: true, oldest: true}, true
	case major > 4 || major == 4 && (stage == "" || step > newestSkaffoldBeta):
		l.warn(fmt.Sprintf("%s: %s is newer than skaffold/v4beta%d, and is read as that", pos, version, newestSkaffoldBeta))
		return dialect{newer: true}, true
	}
	return dialect{legacy: major == 2}, true
}
