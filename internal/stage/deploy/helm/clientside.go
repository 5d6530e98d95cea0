package helm

import (
	"context"
	"errors"
	"slices"

	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/source/repeats"
)

// errHasRepeats stops Helm 4 before it has applied anything. Its server-side apply would refuse a variable or port that is listed twice.
var errHasRepeats = errors.New("the chart has to be applied on the client's side")

// serverSideEditor is an Editor that gives up on a chart which no server-side apply takes.
type serverSideEditor struct{ Editor }

func (e serverSideEditor) Edit(ctx context.Context, r Release, objects []manifest.Object) error {
	if slices.ContainsFunc(objects, repeats.In) {
		return errHasRepeats
	}
	return e.Editor.Edit(ctx, r, objects)
}

// choosesSide reports whether the flags say how Helm 4 is to apply.
func choosesSide(flags []string) bool {
	return slices.ContainsFunc(flags, func(flag string) bool { return isFlag(flag, "--server-side") })
}

// onClientSide has Helm 4 apply as Helm 3 does. There are no conflicts to force then, and Helm refuses that flag.
func onClientSide(args []string) []string {
	args = slices.DeleteFunc(slices.Clone(args), func(flag string) bool { return isFlag(flag, "--force-conflicts") })
	return append(args, "--server-side=false")
}
