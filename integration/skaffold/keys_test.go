package skaffold

import (
	"encoding/json"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/GoogleContainerTools/skaffold/v2/pkg/skaffold/schema"
	"github.com/GoogleContainerTools/skaffold/v2/pkg/skaffold/schema/latest"

	"github.com/verify/verify/pkg/config"
)

// walk calls visit with each key of a Skaffold type, and with a document that holds just that key.
func walk(t reflect.Type, path string, wrap func(string) string, within []reflect.Type, visit func(path, document string)) {
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
		if outer := wrap; t.Kind() == reflect.Slice {
			wrap = func(value string) string { return outer("[" + value + "]") }
		}
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct || slices.Contains(within, t) || !regexp.MustCompile(`/schema/(latest|v\d\w*)$`).MatchString(t.PkgPath()) {
		return
	}
	within = append(slices.Clip(within), t)
	for field := range t.Fields() {
		switch name, _, _ := strings.Cut(field.Tag.Get("yaml"), ","); name {
		case "-":
		case "":
			walk(field.Type, path, wrap, within, visit)
		default:
			quoted, _ := json.Marshal(name)
			inner := func(value string) string { return wrap("{" + string(quoted) + ": " + value + "}") }
			visit(strings.TrimPrefix(path+"."+name, "."), inner("null"))
			walk(field.Type, path+"."+name, inner, within, visit)
		}
	}
}

func TestEveryKeyIsHonouredIgnoredOrRefused(t *testing.T) {
	listed := map[string]config.Key{}
	for _, key := range config.Keys() {
		listed[key.Path] = key
	}
	covers := func(path string) bool {
		for parent := path; parent != ""; parent = parent[:max(strings.LastIndexByte(parent, '.'), 0)] {
			if key, known := listed[parent]; known {
				return parent == path || key.Whole
			}
		}
		return false
	}
	count := 0
	walk(reflect.TypeFor[latest.SkaffoldConfig](), "", func(s string) string { return s }, nil, func(path, _ string) {
		if count++; !covers(path) && !covers(strings.TrimPrefix(path, "profiles.")) {
			t.Errorf("%s is not in the table of keys", path)
		}
	})
	if count < 500 {
		t.Errorf("only %d keys were walked", count)
	}
}

func TestEveryKeyOfEveryVersionIsKnownToTheLoader(t *testing.T) {
	versions := 0
	for _, version := range schema.AllVersions {
		load := func(document string) error {
			loaded, err := config.Load(t.Context(), config.Options{
				File: "-", Sync: config.SyncNever, Stdin: strings.NewReader(`{"apiVersion": "` + version.APIVersion + `", ` + document[1:]),
			})
			if err == nil && len(loaded.Warnings) > 0 {
				t.Errorf("%s: %v", version.APIVersion, loaded.Warnings)
			}
			return err
		}
		if err := load(`{"kind": "Config"}`); err != nil {
			t.Error(err)
		}
		versions++
		walk(reflect.TypeOf(version.Factory()), "", func(s string) string { return s }, nil, func(path, document string) {
			if err := load(document); err != nil && regexp.MustCompile(`unknown key|must be a`).MatchString(err.Error()) {
				t.Errorf("%s, %s: %v", version.APIVersion, path, err)
			}
		})
	}
	if versions < 70 {
		t.Errorf("only %d versions were tried", versions)
	}
}
