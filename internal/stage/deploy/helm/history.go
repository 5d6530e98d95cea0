package helm

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/verify/verify/internal/sys/tool"
)

// History lists the revisions of a release that Helm still has, the oldest first.
type History []Revision

// Revision is a line of `helm history`. Only its description tells an install from an upgrade.
type Revision struct {
	Number      int    `json:"revision"`
	Description string `json:"description"`
}

// History reads that of a release that exists.
func (h Helm) History(ctx context.Context, r Release) (History, error) {
	out, err := h.output(ctx, tool.Runner{}, r, "history", r.Name, "--output", "json")
	if err != nil {
		return nil, err
	}
	var history History
	if err := json.Unmarshal([]byte(out), &history); err != nil {
		return nil, fmt.Errorf("cannot read the history of release %s: %w", r.Name, err)
	}
	return history, nil
}

// HasEarlierRelease reports whether the history begins with a release of the same name that was uninstalled.
func (h History) HasEarlierRelease() bool { return h.lastInstall() > 0 }

// lastInstall is the index of the latest install. If Helm has pruned that, the oldest revision is the best account of it.
func (h History) lastInstall() int {
	for i, revision := range slices.Backward(h) {
		followsUninstall := i > 0 && h[i-1].Description == "Uninstallation complete"
		if followsUninstall || revision.Description == "Install complete" {
			return i
		}
	}
	return 0
}

// An upgrade's failure begins with "Upgrade".
func (r Revision) isFailedInstall() bool { return strings.HasPrefix(r.Description, `Release "`) }
