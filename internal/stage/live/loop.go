// Package live lets the dev loop skip the image and the pod start, where the result is provably that of a rebuild.
//
// An Editor puts the helper into the application's pods. Sync reads an artifact's new files, and Barrier returns once every
// replica runs them. Confirm says afterwards whether that held for all of a test's time. Whatever is in doubt is rebuilt.
package live

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"k8s.io/klog/v2"

	"github.com/verify/verify/internal/cluster/helper"
	"github.com/verify/verify/internal/stage/build"
	"github.com/verify/verify/internal/stage/build/builder"
	"github.com/verify/verify/internal/sys/watch"
	"github.com/verify/verify/pkg/k8sjob"
	"github.com/verify/verify/pkg/result"
)

// Loop is what one dev loop has built and synced. It must be closed. Its methods may be called concurrently.
type Loop struct {
	helper *helper.Installer
	// id tells this loop's pods from any other's.
	id     string
	keeper *keeper

	mu        sync.Mutex
	artifacts map[string]*artifact
	// installed has the namespaces whose pods have got the helper.
	installed map[string]helper.Installed
	// voidRounds counts those on end whose verdicts did not hold.
	voidRounds int
}

// artifact is one whose image has been built.
type artifact struct {
	helper.Build
	// mirror is nil if the image is never synced, and noMirror then says why.
	mirror   *build.Mirror
	noMirror error
	// inputs are those of its build.
	inputs []watch.Input
	// epoch goes up when pods must be made anew although the image may be the same, as after an edit and its undoing.
	epoch int
	// announced has the latest version that each namespace has been told to be behind.
	announced map[string]string
	// bases is nil until the first sync after a build.
	bases *baseCheck
	// mustRebuild holds until the next build, and refusal for as long as the loop does.
	mustRebuild, refusal error
}

// RebuildError says that only a build can give what the sources of these artifacts now mean.
type RebuildError struct {
	Artifacts []string
	Err       error
}

func (e *RebuildError) Error() string { return e.Err.Error() }

func (e *RebuildError) Unwrap() error { return e.Err }

// NewLoop sends no request.
func NewLoop(installer *helper.Installer) *Loop {
	id := k8sjob.NewID()
	return &Loop{helper: installer, id: id, keeper: newKeeper(id), artifacts: map[string]*artifact{}, installed: map[string]helper.Installed{}}
}

// ID is the value of helper.LoopLabel on the loop's pods.
func (l *Loop) ID() string { return l.id }

// Close leaves the pods as they are.
func (l *Loop) Close() {
	l.keeper.close()
	l.Retain(func(string) bool { return false })
}

// Retain forgets the artifacts that keep rejects.
func (l *Loop) Retain(keep func(name string) bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for name, a := range l.artifacts {
		if !keep(name) {
			a.closeMirror()
			delete(l.artifacts, name)
		}
	}
}

func (a *artifact) closeMirror() {
	if a.mirror != nil {
		a.mirror.Close()
	}
}

// NoteBuild takes an artifact's new image, and the inputs of its build.
func (l *Loop) NoteBuild(name string, built build.Built, inputs []watch.Input) {
	l.mu.Lock()
	defer l.mu.Unlock()
	a := cmp.Or(l.artifacts[name], &artifact{announced: map[string]string{}})
	l.artifacts[name] = a
	a.closeMirror()
	if a.Synced != nil {
		a.epoch++
	}
	a.Build = helper.Build{Artifact: name, Reference: built.Reference, Startup: built.Startup}
	a.mirror, a.inputs, a.bases, a.mustRebuild = built.Mirror, inputs, nil, nil
	a.noMirror = cmp.Or(built.MirrorErr, errors.New("it was not built to be synced"))
	if a.mirror != nil && a.refusal == nil {
		a.Image = a.mirror.Image
		a.Version = fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, name, " ", built.Reference, " ", a.epoch, " ", a.Image.Digest)))
	}
}

// BuildOf finds the artifact that has this image. For any other image it knows only the reference.
func (l *Loop) BuildOf(reference string) helper.Build {
	for _, each := range l.builds() {
		if each.Reference == reference {
			return each
		}
	}
	return helper.Build{Reference: reference}
}

// builds lists them by name.
func (l *Loop) builds() []helper.Build {
	l.mu.Lock()
	defer l.mu.Unlock()
	var all []helper.Build
	for _, name := range slices.Sorted(maps.Keys(l.artifacts)) {
		all = append(all, l.artifacts[name].Build)
	}
	return all
}

// Synced lists the artifacts whose images are behind their sources.
func (l *Loop) Synced() []helper.Build {
	return slices.DeleteFunc(l.builds(), func(each helper.Build) bool { return each.Synced == nil })
}

// IsSynced reports whether the artifact's image is behind its sources.
func (l *Loop) IsSynced(name string) bool {
	return slices.ContainsFunc(l.Synced(), func(each helper.Build) bool { return each.Artifact == name })
}

// Mark notes which images of the record, which may be nil, were tested with newer files.
func (l *Loop) Mark(tested *result.Tested) {
	if tested == nil {
		return
	}
	for _, each := range l.Synced() {
		for _, workload := range tested.Workloads {
			for i, image := range workload.Images {
				if namesImage(image.Reference, each.Reference) && !helper.IsOwn(image.Container) {
					workload.Images[i].Synced = each.Synced.Digest
				}
			}
		}
	}
}

// update does nothing for an artifact that has not been built.
func (l *Loop) update(name string, edit func(*artifact)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if a := l.artifacts[name]; a != nil {
		edit(a)
	}
}

// Rebuild keeps the artifacts from being synced until they have been built again or, if isLasting, for good.
func (l *Loop) Rebuild(why error, isLasting bool, names ...string) error {
	for _, name := range names {
		l.update(name, func(a *artifact) {
			a.mustRebuild = why
			if isLasting {
				a.refusal = why
			}
		})
	}
	return &RebuildError{Artifacts: names, Err: why}
}

// usable gives a copy of the artifact, or else the reason why nothing of it can be synced.
func (l *Loop) usable(name string) (artifact, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	a := l.artifacts[name]
	switch {
	case a == nil:
		return artifact{}, errors.New("it has not been built")
	case a.mirror == nil:
		return artifact{}, a.noMirror
	}
	return *a, cmp.Or(l.helper.Unusable(), a.refusal, a.mustRebuild)
}

// Check says quickly why the artifact's sources, as they are now, need a build. Sync may yet find another reason.
func (l *Loop) Check(name string) error {
	a, err := l.usable(name)
	if err != nil {
		return err
	}
	files, err := a.mirror.Peek()
	if err != nil || files == nil {
		return err
	}
	return a.Image.CheckReachable(files)
}

// Sync reads the files that a build of the artifact would give now. The next Barrier brings them to the pods.
// It tells reads of all inputs, as a build would. Its error is a *RebuildError, or else that of the compiler.
func (l *Loop) Sync(ctx context.Context, name string, reads func(watch.Input), sink result.Sink) error {
	a, err := l.usable(name)
	if err != nil {
		return l.Rebuild(err, false, name)
	}
	for _, input := range a.inputs {
		reads(input)
	}
	l.update(name, func(a *artifact) { a.bases = checkBases(ctx, a.mirror) })
	files, err := a.mirror.Read(ctx, reads, sink)
	if _, needsBuild := errors.AsType[*builder.NeedsBuildError](err); needsBuild {
		return l.Rebuild(err, false, name)
	}
	if err != nil {
		return err
	}
	if err := a.Image.CheckReachable(files); err != nil {
		return l.Rebuild(err, false, name)
	}
	if a.Synced != nil || files.Digest != a.Image.Digest {
		l.update(name, func(a *artifact) { a.Synced = files })
	}
	klog.FromContext(ctx).V(2).Info("Syncing", "image", name, "why", "no step of its build can read what has changed", "files", files.Digest)
	return nil
}

// EndRound keeps count of the rounds that had to be run again.
func (l *Loop) EndRound(wasVoid bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if wasVoid {
		l.voidRounds++
	} else {
		l.voidRounds = 0
	}
}
