package yamldoc

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestARawFieldIsCheckedByItsShape(t *testing.T) {
	type settings struct {
		Version string `json:"version"`
	}
	type holder struct {
		Packaged *json.RawMessage `json:"packaged"`
		_        *settings        `shapeOf:"packaged"`
	}
	documents, err := parse("packaged:\n  version: 1.10\n  verson: 2\n")
	if err != nil {
		t.Fatal(err)
	}
	var checker Checker
	got := Decode[holder](&checker, documents[0], "the release")
	if string(*got.Packaged) != `{"version":"1.10"}` {
		t.Errorf("got %s, want the version as it is spelt", *got.Packaged)
	}
	if err := checker.Problems.Err(); err == nil || !strings.Contains(err.Error(), `f:3:3: unknown key "verson"`) {
		t.Errorf("got %v, want the unknown key at its line", err)
	}
}
