package builder

import (
	"context"

	"github.com/verify/verify/internal/stage/build/store"
)

// A program that leaves its image under a name is given a fresh one. Under the job's own,
// an older image would be taken for the result of a program that made none.

// TakeFromRegistry gives the job's tag to the image that a program has pushed under a fresh name.
func (j Job) TakeFromRegistry(ctx context.Context, fresh store.Name) (digest string, err error) {
	digest, err = j.Registry.Digest(ctx, fresh.Tagged())
	if err != nil {
		return "", err
	}
	return digest, j.Registry.Tag(ctx, digest, j.Name)
}

// TakeFromEngine gives the job's names to the image that a program has left in the Docker engine, in place of the fresh one.
func (j Job) TakeFromEngine(ctx context.Context, fresh store.Name) (id string, err error) {
	id, err = store.IDInEngine(ctx, fresh.Tagged())
	if err != nil {
		return "", err
	}
	if err := store.TagInEngine(ctx, id, j.Name); err != nil {
		return "", err
	}
	return id, store.UntagInEngine(ctx, fresh)
}
