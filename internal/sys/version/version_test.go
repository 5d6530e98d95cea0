package version

import (
	"runtime/debug"
	"testing"
)

func TestEachWayOfBuilding(t *testing.T) {
	built := func(version string, settings ...debug.BuildSetting) *debug.BuildInfo {
		return &debug.BuildInfo{Main: debug.Module{Version: version}, Settings: settings}
	}
	const pseudo = "v0.0.0-20260102030405-0123456789ab"
	for want, got := range map[string]string{
		"v1.2.0 (commit fedcba987654":    describe("v1.2.0 fedcba9876543210", built("(devel)")),
		"v1.2.0 (commit aaaaaaaaaaaa":    describe("", built("v1.2.0", debug.BuildSetting{Key: "vcs.revision", Value: "aaaaaaaaaaaaaaaa"})),
		pseudo + " (commit 0123456789ab": describe("", built(pseudo)),
		"v1.2.0 (the commit of that tag": describe("", built("v1.2.0")),
		"devel (commit unknown":          describe("", built("(devel)")),
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
