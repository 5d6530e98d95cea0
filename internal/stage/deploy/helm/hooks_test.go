package helm

import (
	"strings"
	"testing"
)

func TestWhichInstallHooksDiffer(t *testing.T) {
	hook := func(events, content string) string {
		return "---\n{apiVersion: v1, kind: Secret, metadata: {name: s, annotations: {helm.sh/hook: '" + events + "'}}, " + content + "}\n"
	}
	const x, y = "stringData: {a: x}", "stringData: {a: z}"
	for name, c := range map[string]struct{ installed, wanted, want string }{
		"unchanged":       {hook("pre-install", x), hook("pre-install", x), ""},
		"only encoded":    {hook("pre-install", x), hook("pre-install", "data: {a: eA==}"), ""},
		"changed":         {hook("post-install", x), hook("post-install", y), "secret/s"},
		"added":           {"", hook("pre-install", x), "secret/s"},
		"removed":         {hook("pre-install", x), "", "secret/s"},
		"also on upgrade": {hook("pre-install,pre-upgrade", x), hook("pre-install,pre-upgrade", y), ""},
		"a test":          {hook("test", x), hook("test", y), ""},
	} {
		installed, err := decode(c.installed)
		if err != nil {
			t.Fatal(err)
		}
		wanted, err := decode(c.wanted)
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(differingInstallHooks(installed, wanted), " "); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
