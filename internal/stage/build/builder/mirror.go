package builder

import (
	"context"
	"errors"

	"github.com/verify/verify/internal/cluster/helper"
	"github.com/verify/verify/internal/sys/watch"
	"github.com/verify/verify/pkg/result"
)

// Mirrored is a Builder that can tell which files a new image would have, without building it.
type Mirrored interface {
	// Mirror is called before the build. Its error says why every change needs one.
	Mirror() (Mirror, error)
}

// Mirror follows the sources of one image. Its methods are called one at a time.
type Mirror interface {
	// Built is called after the build, and gives the files that the image has got.
	Built(helper.Startup) (*helper.Files, error)
	// Peek is Read without any slow work. It gives nil if it cannot know the files that way.
	Peek() (*helper.Files, error)
	// Read gives the files that a build would put there now. It tells reads of any input that the build did not have.
	Read(ctx context.Context, reads func(watch.Input), sink result.Sink) (*helper.Files, error)
	// CheckBases fails unless a build would start from the same images as the last. It is slow, and may run beside the other methods.
	CheckBases(ctx context.Context) error
	// Close removes what Read has made.
	Close()
}

// ErrBaseChanged is for CheckBases.
var ErrBaseChanged = errors.New("its base image has changed")

// NeedsBuildError says why only a build can give what the sources now mean.
type NeedsBuildError struct{ Reason string }

func (e *NeedsBuildError) Error() string { return e.Reason }
