package cli

import (
	"fmt"
	"testing"
)

func TestAssignmentsOfSet(t *testing.T) {
	for text, want := range map[string]string{
		"a=1,b=x=y":       "map[a:1 b:x=y]",
		"a=[x,y],b=":      "map[a:[x,y] b:]",
		`"a=x,b=y",c="z"`: `map[a:x,b=y c:"z"]`,
		"a":               "refused",
		"=a":              "refused",
		"":                "refused",
		"a=1\nb":          "refused",
	} {
		values := map[string]string{}
		got := "refused"
		if addAssignments(values, text) == nil {
			got = fmt.Sprint(values)
		}
		if got != want {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
}
