package owner

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

func TestKeysOnceAppliedAsStringDataBecomeOurs(t *testing.T) {
	const (
		ourTexts    = `{manager: verify, operation: Apply, fieldsV1: {"f:stringData": {"f:a": {}, "f:gone": {}}}}`
		ourData     = `{manager: verify, operation: Apply, fieldsV1: {"f:data": {"f:a": {}}}}`
		theirData   = `{manager: operator, operation: Update, fieldsV1: {"f:data": {"f:a": {}}}}`
		theirTexts  = `{manager: operator, operation: Apply, fieldsV1: {"f:stringData": {"f:b": {}}}}`
		lastApplied = `kubectl.kubernetes.io/last-applied-configuration: '{"stringData": {"b": "x"}}'`
	)
	for name, c := range map[string]struct{ writes, annotations, want string }{
		"applied by us":            {ourTexts, "", "f:a"},
		"applied by kubectl":       {ourData, lastApplied, "f:a f:b"},
		"since written by another": {ourTexts + "," + theirData, "", ""},
		"applied by another":       {ourData + "," + theirTexts, "", "f:a"},
	} {
		live := parse(t, "{apiVersion: v1, kind: Secret, data: {a: eA==, b: eA==}, "+
			"metadata: {annotations: {"+c.annotations+"}, managedFields: ["+c.writes+"]}}")
		writes, err := withStringDataKeys(live, live.GetManagedFields())
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(slices.Sorted(maps.Keys(fieldsOf(writes[0])["f:data"])), " "); got != c.want {
			t.Errorf("%s: we manage %q, want %q", name, got, c.want)
		}
	}
}
