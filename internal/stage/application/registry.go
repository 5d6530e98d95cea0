package application

import (
	"context"
	"slices"
	"time"

	"github.com/verify/verify/internal/stage/build/store"
)

// registryPatience is short, since this machine may have no way to a registry that only the nodes use.
const registryPatience = 5 * time.Second

// comparer asks the registry about each reference once.
func comparer(ctx context.Context, registry store.Registry) compareFunc {
	known := map[string][]string{}
	imagesOf := func(reference string) []string {
		if _, isKnown := known[reference]; !isKnown {
			ctx, cancel := context.WithTimeout(ctx, registryPatience)
			defer cancel()
			known[reference], _ = registry.ImageDigests(ctx, reference) // without an answer, the likeness is unknown
		}
		return known[reference]
	}
	return func(a, b string) likeness {
		ofA := imagesOf(a)
		if len(ofA) == 0 {
			return unknown
		}
		if slices.Contains(ofA, parseImage(b).digest) {
			return same
		}
		ofB := imagesOf(b)
		switch {
		case len(ofB) == 0:
			return unknown
		case slices.ContainsFunc(ofB, func(digest string) bool { return slices.Contains(ofA, digest) }):
			return same
		}
		return different
	}
}
