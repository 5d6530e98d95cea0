package build

import (
	"os"
	"strings"
	"testing"
)

func TestWhatARunSaysOfABuildThatDiffers(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile(".ko.yaml", nil, 0o644); err != nil {
		t.Fatal(err)
	}
	for stanza, want := range map[string]string{
		"artifacts: [{image: app}]":                                         "",
		"cluster: {}, artifacts: [{image: app, custom: {buildCommand: x}}]": "",
		"cluster: {}, artifacts: [{image: app}]":                            "from its Dockerfile with Docker, and not in the cluster",
		"googleCloudBuild: {}, artifacts: [{image: app, jib: {}}]":          "with jib, and not in Google Cloud Build",
		"artifacts: [{image: app, kaniko: {destination: [other]}}]":         "not pushed to its kaniko.destination, other",
		"artifacts: [{image: app, ko: {}}]":                                 ".ko.yaml is not read",
	} {
		got := strings.Join(loadArtifact(t, "{"+stanza+"}").Departures(), "\n")
		if !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("%s: got %q, want %q", stanza, got, want)
		}
	}
}

func TestWhichKeysOfKanikoAreRefused(t *testing.T) {
	for settings, want := range map[string]string{
		"singleSnapshot: false, cache: {}":                      "",
		"volumeMounts: [{name: a, mountPath: /kaniko/.docker}]": "",
		"volumeMounts: [{name: a, mountPath: /kaniko-data}]":    "kaniko.volumeMounts",
		"singleSnapshot: true":                                  "kaniko.singleSnapshot",
		"ignorePaths: [/var]":                                   "kaniko.ignorePaths",
		"flags: [--label=a]":                                    "kaniko.flags",
	} {
		if got := loadArtifact(t, "{artifacts: [{image: app, kaniko: {"+settings+"}}]}").Unsupported(); got != want {
			t.Errorf("%s: got %q, want %q", settings, got, want)
		}
	}
}
