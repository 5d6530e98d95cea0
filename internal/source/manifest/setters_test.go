package manifest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"
)

func TestSetters(t *testing.T) {
	setters := Setters{"n": "3", "tag": "v2", "list": "[x, 1]", "empty": "", "odd": "a: ${n} #"}
	for written, want := range map[string]string{
		"a: 1 # from-param: ${n}":                    `{"a":3}`,
		"a: '1' # from-param: ${n}":                  `{"a":"3"}`,
		"a: text # from-param: ${n}":                 `{"a":3}`,
		"stringData:\n  a: b # from-param: ${n}":     `{"stringData":{"a":"3"}}`,
		"data:\n  a: 1 # from-param: ${n}":           `{"data":{"a":3}}`,
		"a: 1 # from-param: ${other}":                `{"a":1}`,
		"a: 1 # ${n}\nb: 1 # from-param: ${tag}":     `{"a":1,"b":"v2"}`,
		"a: shop:v1 # from-param: ${image}:${tag}":   `{"a":"shop:v2"}`,
		"a: b # from-param: ${empty}":                `{"a":""}`,
		"a: b # from-param: ${odd}":                  `{"a":"a: ${n} #"}`,
		"a:\n- b # from-param: -n=${n}\n- c":         `{"a":["-n=3","c"]}`,
		"a: # from-param: ${list}\n- b\nc: d":        `{"a":["x",1],"c":"d"}`,
		"a: [b] # from-param: ${list}":               `{"a":["x",1]}`,
		"a: # from-param: ${empty}\n- b\nc: d":       `{"a":[],"c":"d"}`,
		"a: 0644\nb: 'yes'\nc: 1 # from-param: ${n}": `{"a":420,"b":"yes","c":3}`,
		"a: shop # from-param: ${image}:${tag}":      "line 1: ${image}:${tag} also needs a value for image",
		"a: [b] # from-param: ${n}":                  "line 1: n is a list",
		"a: [b] # from-param: x${list}":              "line 1: a list takes one whole value",
	} {
		text, err := setters.Apply(written)
		if err == nil {
			var data []byte
			data, err = yaml.YAMLToJSON([]byte(text))
			text = string(data)
		}
		if err != nil {
			text = err.Error()
		}
		if !strings.HasPrefix(text, want) {
			t.Errorf("%q gives %s, want %s", written, text, want)
		}
	}
}

func TestKustomizeTakesSettersAndFlags(t *testing.T) {
	const configMap = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c}\ndata:\n"
	dir := t.TempDir()
	for name, text := range map[string]string{
		"outside.yaml":               configMap + "  a: old # from-param: ${a}\n---\n# nothing\n",
		"overlay/kustomization.yaml": "{resources: [../outside.yaml], patches: [{path: patch.yaml}]}",
		"overlay/patch.yaml":         configMap + "  b: old # from-param: b-${a}",
	} {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for args, want := range map[string]string{
		"--load-restrictor LoadRestrictionsNone":                          "  a: new\n  b: b-new\n",
		"--load_restrictor=none,--enable-alpha-plugins,--reorder,legacy":  "  a: new\n",
		"--load-restrictor,LoadRestrictionsNone,--enable-managedby-label": "managed-by: kustomize",
		"--enable-helm=false":    "is not in or below",
		"--output=out.yaml":      "unknown flag: --output",
		"--load-restrictor=some": "not some",
		"other":                  "is no flag",
	} {
		var got strings.Builder
		objects, err := Kustomize(filepath.Join(dir, "overlay"), strings.Split(args, ","), Setters{"a": "new"}, func(string) {})
		if err == nil {
			err = Write(&got, objects)
		}
		if err != nil {
			got.WriteString(err.Error())
		}
		if !strings.Contains(got.String(), want) {
			t.Errorf("%s gives %s, want %q", args, &got, want)
		}
	}
}
