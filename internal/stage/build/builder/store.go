package builder

import (
	"context"

	"github.com/verify/verify/internal/stage/build/store"
)

// Store keeps an image that was assembled without Docker, and returns its reference.
// A push takes the variants of all platforms. An archive holds only the first.
func (j Job) Store(ctx context.Context, variants []store.Variant) (string, error) {
	if j.Push {
		return j.Registry.Push(ctx, variants, j.Name)
	}
	return j.Archives.Save(variants[0].Image, j.Name)
}
