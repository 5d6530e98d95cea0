// Package proptest runs property tests from a fixed seed, so that a failure in CI can be repeated.
package proptest

import (
	"flag"
	"strconv"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

// Check is rapid.Check, with seed 1 and 1000 cases unless -rapid.seed is given.
func Check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	CheckTimes(t, 1000, property)
}

// seedIsGiven is asked before the first check sets the flag itself.
var seedIsGiven = sync.OnceValue(func() bool { return flag.Lookup("rapid.seed").Value.String() != "0" })

// CheckTimes is Check for a property that is too slow for as many cases.
func CheckTimes(t *testing.T, cases int, property func(*rapid.T)) {
	t.Helper()
	if !seedIsGiven() {
		for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": strconv.Itoa(cases), "rapid.nofailfile": "true"} {
			if err := flag.Set(name, value); err != nil {
				t.Fatal(err)
			}
		}
	}
	rapid.Check(t, property)
}
