package manifest

import (
	"testing"

	"github.com/verify/verify/internal/source/textfile"
)

// FuzzParse wants each object that is read to have what a deployment relies on, also after its fields have been set.
func FuzzParse(f *testing.F) {
	f.Add("apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  containers:\n  - image: a:1 # from-param: a:${tag}\n    args: [x] # from-param: ${list}\n")
	f.Add(`{"apiVersion": "v1", "kind": "List", "items": [{"apiVersion": "v1", "kind": "Secret", "metadata": {"generateName": "a"}}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		text, err := Setters{"tag": "2", "list": "[a,b]"}.Apply(text)
		if err != nil {
			return
		}
		objects, err := ParseApplication(&textfile.File{Name: "f", Text: text})
		if err != nil {
			return
		}
		Substitute(objects, map[string]string{"a": "built"})
		for _, object := range InApplyOrder(objects) {
			if object.GetKind() == "" || object.GetAPIVersion() == "" || NameOrPrefix(object) == "" {
				t.Errorf("got %v", object)
			}
		}
	})
}
