package docs

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/verify/verify/internal/testkit/generated"
	"github.com/verify/verify/pkg/config"
)

// sections have each top-level key once.
var sections = []struct{ title, keys string }{
	{"Tests", "verify defaults"},
	{"Rules for the application", "application"},
	{"Builds", "build"},
	{"Checks of images", "test"},
	{"Deployment", "deploy"},
	{"Manifests", "manifests resourceSelector"},
	{"Setup and teardown", "setup teardown"},
	{"Actions", "customActions"},
	{"Port-forwards", "portForward"},
	{"Profiles", "profiles"},
	{"The file and those it requires", "apiVersion kind metadata requires"},
}

var defaultSentence = regexp.MustCompile(`The default is (.*?)\.(?: |$)`)

// row moves the sentence about the default into a column of its own.
func row(key config.Key) string {
	meaning, fallback := key.Doc, ""
	if match := defaultSentence.FindStringSubmatch(meaning); match != nil {
		meaning, fallback = strings.TrimSpace(strings.Replace(meaning, match[0], "", 1)), match[1]
	}
	return fmt.Sprintf("| `%s` | %s | %s | %s |\n", key.Path, key.Type, fallback, strings.ReplaceAll(meaning, "*", `\*`))
}

// describeBelow is the same for two keys that take the same keys.
func describeBelow(parent config.Key, all []config.Key) (description string, count int) {
	for _, key := range all {
		if rest, isBelow := strings.CutPrefix(key.Path, parent.Path+"."); isBelow {
			description, count = description+rest+key.Doc, count+1
		}
	}
	return description, count
}

func TestKeys(t *testing.T) {
	const fewestToRefer = 5
	var b strings.Builder
	left := slices.DeleteFunc(config.Keys(), func(key config.Key) bool { return key.Use != config.Honoured })
	listedUnder := map[string]string{}
	for _, section := range sections {
		fmt.Fprintf(&b, "\n## %s\n\n| Key | Type | Default | Meaning |\n|---|---|---|---|\n", section.title)
		for top := range strings.FieldsSeq(section.keys) {
			for len(left) > 0 {
				at := slices.IndexFunc(left, func(key config.Key) bool { return strings.HasPrefix(key.Path+".", top+".") })
				if at < 0 {
					break
				}
				key, done := left[at], 1
				below, count := describeBelow(key, left)
				if other := listedUnder[below]; other != "" && count >= fewestToRefer {
					key.Doc, done = key.Doc+" It takes the same keys as `"+other+"`.", 1+count
				} else {
					listedUnder[below] = key.Path
				}
				b.WriteString(row(key))
				left = slices.Delete(left, at, at+done)
			}
		}
	}
	if len(left) > 0 {
		t.Errorf("no section has %s", left[0].Path)
	}
	generated.Check(t, "keys.md", b.String())
}

func TestSkaffoldKeys(t *testing.T) {
	var b strings.Builder
	for _, use := range []config.Use{config.Refused, config.Ignored} {
		fmt.Fprintf(&b, "\n### Keys that are %s\n\n| Key | In Skaffold |\n|---|---|\n", use)
		for _, key := range config.Keys() {
			if key.Use == use {
				fmt.Fprintf(&b, "| `%s` | %s |\n", key.Path, key.Doc)
			}
		}
	}
	generated.Check(t, "skaffold.md", b.String())
}
