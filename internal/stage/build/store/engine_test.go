package store

import "testing"

func TestWhichEngineItIs(t *testing.T) {
	for text, want := range map[string]Engine{
		`{"Client":{"Os":"darwin","Arch":"arm64"},"Server":{"Os":"linux","Arch":"amd64","Components":[{"Name":"Engine"}]}}`: {
			Platform: "linux/amd64",
		},
		`{"Client":{"Os":"linux"},"Server":{"Os":"linux","Arch":"arm64","Components":[{"Name":"Podman Engine","Version":"5"}]}}`: {
			Platform: "linux/arm64", IsPodman: true,
		},
		`{"Client":{"OsArch":"linux/amd64","Os":"linux"}}`: {
			Platform: "linux/amd64", IsPodman: true, HasPodmanCLI: true,
		},
		`{"Client":{"OsArch":"darwin/arm64"},"Server":{"OsArch":"linux/arm64","Os":"linux"}}`: {
			Platform: "linux/arm64", IsPodman: true, HasPodmanCLI: true,
		},
		"something else": {},
	} {
		if got := parseVersion(text); got != want {
			t.Errorf("%s: got %+v, want %+v", text, got, want)
		}
	}
}
