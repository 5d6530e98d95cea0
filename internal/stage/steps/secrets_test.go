package steps

import (
	"slices"
	"testing"

	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/source/textfile"
)

func TestWhatIsReadFromASecretIsSecret(t *testing.T) {
	secrets, err := manifest.Parse(&textfile.File{Text: `
apiVersion: v1
kind: Secret
metadata:
  name: shop-login
  annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"stringData":{"user":"shop","password":"hunter22"}}'}
data: {user: c2hvcA==, password: aHVudGVyMjI=}
`})
	if err != nil {
		t.Fatal(err)
	}
	all := []string{"aHVudGVyMjI=", "c2hvcA==", "hunter22", "shop"}
	for path, want := range map[string][]string{
		".metadata.name":        nil,
		".data.password":        {"aHVudGVyMjI=", "hunter22"},
		".data":                 all,
		".metadata.annotations": all,
	} {
		text, err := extract(secrets[0], path, false)
		got := secretsIn(text, secrets[0])
		slices.Sort(got)
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %q and %v, want %q", path, got, err, want)
		}
	}
}
