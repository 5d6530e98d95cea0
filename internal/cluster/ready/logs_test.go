package ready

import (
	"testing"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/pkg/result"
)

func TestShowHasNoHeadingOverNothing(t *testing.T) {
	client := objects.Client{Sink: func(event result.Event) { t.Errorf("got %q", event.Text) }}
	Show(t.Context(), client, nil, "this is the output")
}
