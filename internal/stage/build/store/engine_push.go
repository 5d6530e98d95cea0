package store

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/verify/verify/internal/sys/fault"
)

var (
	pushedDigest = regexp.MustCompile(`digest: (sha256:[0-9a-f]{64})`)
	errTagMoved  = errors.New("another build moved the tag during the push")
)

// pushFromEngine makes one attempt.
func (r Registry) pushFromEngine(ctx context.Context, id string, as Name) (digest string, err error) {
	err = moveTag(ctx, id, as, func() (err error) {
		digest, err = r.pushTag(ctx, as)
		return err
	})
	if err != nil {
		return "", err
	}
	// The push goes by the tag, which a build of another user or on another machine may have moved.
	return digest, r.checkIsImage(ctx, as.Repository, digest, id)
}

func (r Registry) pushTag(ctx context.Context, as Name) (digest string, err error) {
	args := slices.Concat([]string{"push"}, r.insecureFlags(ctx, as), []string{as.inFull().Tagged()})
	out, err := AskEngine(ctx, args...)
	if failure, ok := errors.AsType[*fault.Error](err); ok {
		return "", fmt.Errorf("%w: %s", err, strings.Join(failure.LastLines, " "))
	}
	if err != nil {
		return "", err
	}
	if match := pushedDigest.FindStringSubmatch(out); match != nil {
		return match[1], nil
	}
	// Podman prints none.
	digest, err = r.Digest(ctx, as.Tagged())
	if err != nil {
		return "", fmt.Errorf("the push named no digest, and neither does the registry: %w", err)
	}
	return digest, nil
}

// insecureFlags are for Podman. Docker goes by its engine's settings alone.
func (r Registry) insecureFlags(ctx context.Context, as Name) []string {
	host, _, _ := strings.Cut(as.Repository, "/")
	if !slices.Contains(r.Insecure, host) {
		return nil
	}
	engine, _ := DescribeEngine(ctx) // the push reports an engine that is down
	if !engine.HasPodmanCLI {
		return nil
	}
	return []string{"--tls-verify=false"}
}

// checkIsImage proves that a digest in the registry stands for the engine's image with that id.
func (r Registry) checkIsImage(ctx context.Context, repository, digest, id string) error {
	known, err := InspectInEngine(ctx, id, "{{.Id}} {{.RepoDigests}}")
	if err != nil {
		return err
	}
	if strings.Contains(known, digest) {
		return nil
	}
	// An engine need not note what it has pushed. Its id is then the digest of the image's config.
	digests, err := r.ImageDigests(ctx, repository+"@"+digest)
	if err != nil {
		return fmt.Errorf("cannot tell which image was pushed: %w", err)
	}
	if !slices.Contains(digests, "sha256:"+hexOf(id)) {
		return errTagMoved
	}
	return nil
}
