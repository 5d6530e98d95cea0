package build

import (
	"strings"
	"testing"
)

func TestUsesNamesTheVariablesOfEveryTemplate(t *testing.T) {
	for _, c := range []struct{ artifact, policy, want string }{
		{"", "", ""},
		{`docker: {buildArgs: {X: '{{.A}}', B: null, Y: plain}}`, "", "A B"},
		{`ko: {env: ['X={{.A}}'], flags: ['{{.B}}'], ldflags: ['{{.Env.C}}'], labels: {'{{.D}}': '{{.E}}'}}`, "", "A B C D E"},
		// Evaluating this one would fail.
		{`custom: {buildCommand: '{{cmd "no-such-program" .A}}'}`, "", "A"},
		{"", `envTemplate: {template: '{{.A}}'}`, "A"},
		{"", `customTemplate: {template: '{{.X}}', components: [{name: X, envTemplate: {template: '{{.A}}'}}]}`, "A X"},
		{"", `customTemplate: {template: fixed, components: [{name: X, envTemplate: {template: '{{.A}}'}}]}`, ""},
	} {
		uses, err := loadArtifact(t, "{tagPolicy: {"+c.policy+"}, artifacts: [{image: app, "+c.artifact+"}]}").Uses()
		if got := strings.Join(uses.Names, " "); err != nil || got != c.want {
			t.Errorf("%s%s: got %q and %v, want %q", c.artifact, c.policy, got, err, c.want)
		}
	}
}

func TestUsesPlacesAnInvalidTemplate(t *testing.T) {
	for _, stanza := range []string{
		"{artifacts: [{image: app, docker: {buildArgs: {\n  X: '{{'}}}]}",
		"{artifacts: [{image: app, ko: {ldflags: [-s,\n  '{{']}}]}",
		"{artifacts: [{image: app, custom: {\n  buildCommand: '{{'}}]}",
		"{artifacts: [{image: app}], tagPolicy: {envTemplate: {\n  template: '{{'}}}",
	} {
		_, err := loadArtifact(t, stanza).Uses()
		if err == nil || !strings.HasPrefix(err.Error(), "<stdin>:3:") || !strings.Contains(err.Error(), "invalid template") {
			t.Errorf("%s: got %v", stanza, err)
		}
	}
}
