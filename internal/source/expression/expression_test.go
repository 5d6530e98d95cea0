package expression

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func compiled(t *testing.T, text string) *Expression {
	t.Helper()
	e, err := Compile(OverObject, text)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func TestWhatCannotBeTrueOrFalseIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		" ":                     "the expression is empty",
		"object.a ==":           "at its line 1, column 12",
		"true &&\n objetc.a":    "at its line 2, column 2: undeclared reference to 'objetc'",
		"size(object)":          "must be true or false, and gives a value of type int",
		"object.a.matches('[')": "invalid matches argument",
	} {
		if _, err := Compile(OverObject, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

// A field that is missed here is not held against the schema, and so may be misspelt.
func TestPaths(t *testing.T) {
	for text, want := range map[string]string{
		"object.a.b == 1 && object.a.b > object.c":      "[object.a.b object.c]",
		"!has(object.a.b)":                              "[object.a.b]",
		"!('b' in object.a)":                            "[object.a.b]",
		"object['a'][0].b == 1":                         "[object.a[*].b]",
		"object.?a.?b.orValue(0) == 0":                  "[object.a.b]",
		"object.a.all(x, x.b.exists(y, y.c == x.d))":    "[object.a[*].b[*].c object.a[*].d]",
		"object.a.filter(x, x.b).all(x, !has(x.c))":     "[object.a[*].b object.a[*].c]",
		"(object.a + object.b).exists(x, x.c)":          "[object.b object.a[*].c]",
		"[1].all(object, object == 1)":                  "[]",
		"size([object.a, {'k': object.b}]) == 2":        "[object.a object.b]",
		"object.a.map(x, x.b).all(z, z.startsWith(''))": "[object.a[*].b]",
	} {
		if got := fmt.Sprint(compiled(t, text).Paths); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestHolds(t *testing.T) {
	many := make([]any, 1000)
	for i := range many {
		many[i] = int64(i)
	}
	variables := Variables{"object": map[string]any{"n": int64(2), "word": "x", "many": many}}
	for _, c := range []struct {
		text  string
		holds bool
		err   error
	}{
		{"object.n > 1.5", true, nil},
		{"object.n > 2", false, nil},
		{"object.other != 1", false, ErrMissing},
		{"object.many[5000] != 1", false, ErrMissing},
		{"object.many.all(a, object.many.all(b, object.many.all(c, a + b + c >= 0)))", false, ErrTooCostly},
	} {
		if holds, err := compiled(t, c.text).Holds(t.Context(), variables); holds != c.holds || !errors.Is(err, c.err) {
			t.Errorf("%s: got %v and %v, want %v and %v", c.text, holds, err, c.holds, c.err)
		}
	}
	if holds, err := compiled(t, "object.word").Holds(t.Context(), variables); holds || err == nil {
		t.Errorf("a text gave %v and %v", holds, err)
	}
}

func TestExplainShowsWhatWasRead(t *testing.T) {
	variables := Variables{"object": map[string]any{"items": []any{map[string]any{"n": 1}, map[string]any{"n": 2}}}}
	show := func(_ Path, value any) string { return fmt.Sprint(value) }
	got := compiled(t, "object.items.all(i,\n  i.n == object.n)").Explain(variables, show)
	if want := "wanted `object.items.all(i, i.n == object.n)`, but object.items[*].n is 1, 2; object.n is not there"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
