package builder

import "context"

// Native is a Builder that knows what it builds for if the job names no platform. Naming that one then makes
// no other image, so `verify build`, which does not ask the nodes, and `verify run` share the cache.
type Native interface {
	DefaultPlatform(ctx context.Context) string
}
