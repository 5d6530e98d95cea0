package helm

import (
	"context"

	"github.com/verify/verify/internal/sys/tool"
)

// Rollback returns the release to the revision before its latest. That is how Helm gets out of an upgrade that was killed.
func (h Helm) Rollback(ctx context.Context, r Release) error {
	_, err := h.output(ctx, tool.Runner{}, r, "rollback", r.Name, "--no-hooks")
	return err
}
