package manifest

import (
	"regexp"
	"strings"
	"testing"

	"github.com/verify/verify/internal/source/textfile"
)

func TestOnlyTheApplicationMayHaveGeneratedNames(t *testing.T) {
	for prefix, want := range map[string]string{"job-": `^job-\w{5}$`, strings.Repeat("a", 70): `^a{58}\w{5}$`} {
		file := &textfile.File{Text: "---\n{apiVersion: v1, kind: Pod, metadata: {generateName: " + prefix + "}}"}
		if _, err := Parse(file); err == nil {
			t.Error("a step could take an object without a name for all of its kind")
		}
		objects, err := ParseApplication(file)
		if err != nil {
			t.Fatal(err)
		}
		GenerateNames(objects)
		if name := objects[0].GetName(); !regexp.MustCompile(want).MatchString(name) {
			t.Errorf("the name is %s, want %s", name, want)
		}
	}
}
