package manifest

import (
	"encoding/json"

	"github.com/verify/verify/internal/source/textfile"
)

// Inline makes a nameless file of what a config has in place of one: an object, a list of objects, or their text.
func Inline(value json.RawMessage) *textfile.File {
	var text string
	switch {
	case json.Unmarshal(value, &text) == nil:
	case value[0] == '[':
		text = `{"apiVersion": "v1", "kind": "List", "items": ` + string(value) + `}`
	default:
		text = string(value)
	}
	return &textfile.File{Text: text}
}
