package helm

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/verify/verify/internal/source/template"
	"github.com/verify/verify/pkg/config"
)

func readRelease(t *testing.T, text string, options Options) (Release, error) {
	t.Helper()
	pipeline, err := config.Load(t.Context(), config.Options{File: "-", Stdin: strings.NewReader("apiVersion: verify/v1\n" + text)})
	if err != nil {
		t.Fatal(err)
	}
	vars := Variables(map[string]string{
		"WORD": "w", "DIGEST": "the user's", "IMAGE_FULLY_QUALIFIED": "a:1", "IMAGE_FULLY_QUALIFIED2": "b:2",
	})
	releases, err := Releases(pipeline.Modules[0], options, template.With(vars))
	return releases[0], err
}

func TestArgumentsOfARelease(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	if err := os.WriteFile(home+"/v.yaml", nil, 0o644); err != nil {
		t.Fatal(err)
	}
	for fields, want := range map[string]string{
		"setValues: {a: 1.10, b: 0123, c: yes, d: 12345678901234567890, e: 1e3}": "--set a=1.10 --set b=0123 --set c=yes " +
			"--set d=12345678901234567890 --set e=1e3",
		`setValues: {a: 'x,y=z', b: 'x\,y', c: '{x,y}', d: [1.0, true, null]}`: `--set a=x\,y=z --set b=x\,y --set c={x,y} ` +
			"--set d[0]=1.0 --set d[1]=true --set d[2]=null",
		"setValueTemplates: {'k.{{.WORD}}': '{{.WORD}},x', v: 2.0}":                `--set k.w=w\,x --set v=2.0`,
		"setValueTemplates: {a: '{{.DIGEST}} {{.DIGEST_ALGO2}} {{.DIGEST_HEX2}}'}": "--set a=a:1 b 2",
		"repo: 'https://{{.WORD}}.example', version: '1-{{.WORD}}'":                "--repo https://w.example --version 1-w",
		"valuesFiles: [~/v.yaml, 'secrets://~/v.yaml', 's3://bucket/{{.WORD}}']": "--values HOME/v.yaml " +
			"--values secrets://HOME/v.yaml --values s3://bucket/w",
		"setFiles: {a: ~/v.yaml}":     "--set-file a=HOME/v.yaml",
		"valuesFiles: [missing.yaml]": "there is no missing.yaml",
		"packaged: {version: 1.0.0}":  "only a chart at a chartPath can be packaged",
	} {
		release, err := readRelease(t, "deploy: {helm: {releases: [{name: r, remoteChart: c, "+fields+"}]}}", Options{})
		got := strings.ReplaceAll(strings.Join(release.chartArgs[2:], " "), home, "HOME")
		if err == nil && got != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %s and %v, want %s", fields, got, err, want)
		}
	}
}

func TestTheCallersValuesComeLast(t *testing.T) {
	const text = "deploy: {helm: {releases: [{name: r, chartPath: later, setValueTemplates: {a: config}}]}}"
	release, err := readRelease(t, text, Options{Setters: map[string]string{"a": "flag"}, HooksComeFirst: true})
	if got := strings.Join(release.chartArgs, " "); err != nil || got != "r later --set a=config --set a=flag" {
		t.Errorf("got %s and %v", got, err)
	}
}

func TestAReleaseUnderManifestsIsInstalledAsItIsRendered(t *testing.T) {
	const helm = "{helm: {releases: [{name: r, remoteChart: c}], flags: {template: [--include-crds, --kube-version, '1.30', --set, a=b]}}}"
	for section, want := range map[string]string{"manifests": "--set a=b", "deploy": ""} {
		release, err := readRelease(t, section+": "+helm, Options{})
		if err != nil || strings.Join(release.flags.Install, " ") != want || strings.Join(release.flags.Upgrade, " ") != want {
			t.Errorf("under %s, the flags are %v and the error is %v", section, release.flags, err)
		}
	}
	if _, err := forInstall([]string{"--show-only=templates/a.yaml"}); err == nil {
		t.Error("a part of a chart cannot be installed")
	}
}

func TestWhichDecryptedValuesAreSecrets(t *testing.T) {
	for name, c := range map[string]struct {
		encrypted, decrypted string
		want                 []string
	}{
		"values": {
			"db: {password: 'ENC[a]', pins: ['ENC[b]']}\nreplicas: ENC[c]\ntls: ENC[d]\nhost_unencrypted: plain",
			"db: {password: hunter2, pins: [12345]}\nreplicas: 1\ntls: true\nhost_unencrypted: plain",
			[]string{"hunter2", "12345"},
		},
		"a whole file": {`{"data": "ENC[a]"}`, "a key\nof two lines", []string{"a key\nof two lines"}},
		"a plain file": {"as it was\n", "as it was", nil},
	} {
		if diff := cmp.Diff(c.want, secretsOf(c.encrypted, c.decrypted)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}
