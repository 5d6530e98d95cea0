package helm

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/verify/verify/internal/source/manifest"
)

func TestCutPostRenderer(t *testing.T) {
	for _, c := range [][2]string{
		{"--atomic", " | --atomic"},
		{"--post-renderer=a --atomic", "--post-renderer=a | --atomic"},
		{"--post-renderer a", "--post-renderer=a | "},
		{"--post-renderer a --post-renderer=b --post-renderer=", "--post-renderer=b | "},
		{
			"--post-renderer-args --x=1 --post-renderer a --post-renderer-args=y",
			"--post-renderer=a --post-renderer-args=--x=1 --post-renderer-args=y | ",
		},
		{"--atomic --post-renderer", " | --atomic --post-renderer"},
	} {
		flags, want := c[0], c[1]
		renderer, rest := cutPostRenderer(strings.Fields(flags))
		if got := strings.Join(renderer.flags(), " ") + " | " + strings.Join(rest, " "); got != want {
			t.Errorf("%s gives %q, want %q", flags, got, want)
		}
	}
}

func TestDecodeTakesWhatHelmTakes(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"nothing":               {"# empty\n---\n", ""},
		"a hook without a name": {"{kind: Job, metadata: {generateName: a-}}", "---\nkind: Job\nmetadata:\n  generateName: a-\n"},
		"a List":                {"kind: List\nitems: [{kind: A, size: 10000000}, null]", "---\nkind: A\nsize: 10000000\n"},
		"an alias in a later document": {
			"kind: A\ndata: &d {k: 'on'}\n---\nkind: B\ndata: *d\n",
			"---\ndata:\n  k: \"on\"\nkind: A\n---\ndata:\n  k: \"on\"\nkind: B\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			objects, err := decode(withAliasesMended(c.text))
			var got strings.Builder
			if err := errors.Join(err, manifest.Write(&got, objects)); err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(c.want, got.String()); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestWithoutPullNotice(t *testing.T) {
	if got := withoutPullNotice("Pulled: r.example/c:1\nDigest: sha256:00\n---\nkind: A"); got != "---\nkind: A" {
		t.Errorf("got %q", got)
	}
}

func TestRelay(t *testing.T) {
	errRefused := errors.New("refused")
	edit := func(_ context.Context, manifests string) (string, error) {
		if manifests == "bad" {
			return "", errRefused
		}
		return strings.ToUpper(manifests), nil
	}
	relay := func(manifests string, changeTarget func(string) string) (string, error) {
		var out strings.Builder
		err := withRelay(t.Context(), edit, func(variable string) error {
			return Relay(t.Context(), changeTarget(strings.TrimPrefix(variable, RelayVariable+"=")), strings.NewReader(manifests), &out)
		})
		return out.String(), err
	}

	if out, err := relay("kind: a\n", strings.Clone); out != "KIND: A\n" || err != nil {
		t.Errorf("an edit gives %q and %v", out, err)
	}
	if out, err := relay("bad", strings.Clone); out != "" || !errors.Is(err, errRefused) {
		t.Errorf("a refusal gives %q and %v", out, err)
	}
	if out, err := relay("kind: a\n", strings.ToLower); out != "" || err == nil {
		t.Errorf("a wrong token gives %q and %v", out, err)
	}
}
