package main

import (
	"fmt"
	"slices"
	"testing"
)

func TestEachTestGoesToOneShard(t *testing.T) {
	tests := []string{"TestA", "TestAB", "TestB", "ExampleC", "FuzzD"}
	for total := 1; total <= 7; total++ {
		for dealt := range 3 {
			runs := map[string]int{}
			for index := range total {
				others := otherShardsTests(tests, dealt, index, total)
				for _, test := range tests {
					if !slices.Contains(others, test) {
						runs[test]++
					}
				}
			}
			if got, want := fmt.Sprint(runs), "map[ExampleC:1 FuzzD:1 TestA:1 TestAB:1 TestB:1]"; got != want {
				t.Errorf("%d shards, after %d tests: got %s", total, dealt, got)
			}
		}
	}
}

func TestSkippingKeepsTheUsersFlags(t *testing.T) {
	got := skipping([]string{"TestA", "TestB"}, []string{"-test.run=T", "-test.skip=Slow"})
	if want := []string{"-test.skip=^(TestA|TestB)$|Slow", "-test.run=T"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
