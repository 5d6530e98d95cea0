package marks

import (
	"fmt"
	"os"
	"testing"
)

func TestOfOwner(t *testing.T) {
	machine, start := identify()
	for owner, want := range map[string]Status{
		Owner(): Alive,
		fmt.Sprintf("v1 %s %d 1%s", machine, os.Getpid(), start): Dead, // the id has gone to another process
		fmt.Sprintf("v1 %s %d 1", machine, 1<<30):                Dead,
		fmt.Sprintf("v1 other %d 1", 1<<30):                      Unknown,
		fmt.Sprintf("v2 %s %d 1", machine, 1<<30):                Unknown,
		fmt.Sprintf("v1 %s -1 1", machine):                       Unknown,
		"":                                                       Unknown,
	} {
		if got := OfOwner(owner); got != want {
			t.Errorf("%q: got %d, want %d", owner, got, want)
		}
	}
}
