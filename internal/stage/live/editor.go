package live

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/verify/verify/internal/cluster/helper"
	"github.com/verify/verify/internal/cluster/helper/wire"
	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/source/image"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/pkg/result"
)

// Editor puts the helper into the workloads of one run of one deployment.
// Where it finds an image that cannot be synced, that holds until the next build, after which the deployment is redone.
type Editor struct {
	Loop    *Loop
	Client  objects.Client
	Install func(ctx context.Context, namespace string) (helper.Installed, error)

	// ownImages are those that the workloads which have got the helper have of themselves.
	ownImages []string
}

// HasEdited reports whether any workload has got the helper.
func (e *Editor) HasEdited() bool { return len(e.ownImages) > 0 }

// MayExplain reports whether the helper may be the cause of a workload's trouble. image is as in a helper.Site.
func (e *Editor) MayExplain(trouble *result.Diagnosis, lastLines []string, image string) bool {
	return helper.IsToBlame(trouble, image, e.ownImages) || slices.ContainsFunc(lastLines, complaintOfMount.MatchString)
}

// complaintOfMount matches EBUSY and EXDEV. A rename gets those where the helper has mounted a copy of the synced files.
var complaintOfMount = regexp.MustCompile(`(?i)resource busy|cross-device link`)

// ObstructAll keeps every artifact from being synced.
func (e *Editor) ObstructAll(why error) {
	for _, each := range e.Loop.builds() {
		e.obstruct(each, why)
	}
}

// Obstruct keeps those artifacts from being synced whose images the objects name.
func (e *Editor) Obstruct(why error, all ...manifest.Object) {
	for _, each := range e.Loop.builds() {
		if slices.ContainsFunc(all, func(object manifest.Object) bool { return mentions(object, each.Reference) }) {
			e.obstruct(each, why)
		}
	}
}

func (e *Editor) obstruct(build helper.Build, why error) {
	e.Loop.update(build.Artifact, func(a *artifact) { a.mustRebuild = cmp.Or(a.mustRebuild, why) })
}

func mentions(object manifest.Object, reference string) bool {
	text, err := object.MarshalJSON()
	return err != nil || namesImage(string(text), reference)
}

// namesImage also finds an image that is passed on in a longer text, or that admission has moved to a mirror.
func namesImage(text, reference string) bool {
	tagged, _, _ := strings.Cut(reference, "@")
	_, tag, digest := image.Parts(reference)
	// The tag of an image that was not pushed is its id.
	return strings.Contains(text, tagged) || strings.Contains(text, cmp.Or(digest, tag, reference))
}

// Inspect notes the images that objects use which cannot be given the helper, such as a chart's hooks.
func (e *Editor) Inspect(all ...manifest.Object) {
	for _, object := range all {
		e.Obstruct(fmt.Errorf("%s %s also uses its image", object.GetKind(), manifest.NameOrPrefix(object)), object)
	}
}

// Edit changes the workloads among the objects, which go into that namespace unless they name another.
// It fails only if ctx ends: a workload that cannot have the helper is deployed as it is, and its image is then rebuilt.
func (e *Editor) Edit(ctx context.Context, namespace string, all []manifest.Object) (edited []manifest.Object, err error) {
	type workload struct {
		object  manifest.Object
		pod     *corev1.PodSpec
		targets []helper.Target
	}
	var workloads []workload
	for _, object := range all {
		pod := podOf(object)
		targets := e.targetsIn(object, pod)
		e.Inspect(without(object, targets))
		workloads = append(workloads, workload{object, pod, targets})
	}
	for _, w := range workloads {
		targets := slices.DeleteFunc(w.targets, func(target helper.Target) bool {
			_, err := e.Loop.usable(target.Build.Artifact)
			return err != nil
		})
		if len(targets) == 0 {
			continue
		}
		if err := e.wrap(ctx, cmp.Or(w.object.GetNamespace(), namespace), w.object, w.pod, targets); err != nil {
			e.Obstruct(err, w.object)
			continue
		}
		edited = append(edited, w.object)
	}
	return edited, ctx.Err()
}

// podOf is nil unless the object is a Deployment, StatefulSet or DaemonSet.
func podOf(object manifest.Object) *corev1.PodSpec {
	if object.GetAPIVersion() != "apps/v1" || !slices.Contains([]string{"Deployment", "StatefulSet", "DaemonSet"}, object.GetKind()) {
		return nil
	}
	fields, isMap := podFields(object)
	pod := &corev1.PodSpec{}
	// The server explains another shape.
	if !isMap || runtime.DefaultUnstructuredConverter.FromUnstructured(fields, pod) != nil {
		return nil
	}
	return pod
}

func podFields(object manifest.Object) (fields map[string]any, isMap bool) {
	value, _, _ := unstructured.NestedFieldNoCopy(object.Object, "spec", "template", "spec")
	fields, isMap = value.(map[string]any)
	return fields, isMap
}

// containerFields finds a container that podOf has found.
func containerFields(object manifest.Object, name string) map[string]any {
	pod, _ := podFields(object)
	containers, _ := pod["containers"].([]any)
	for _, container := range containers {
		if fields, isMap := container.(map[string]any); isMap && fields["name"] == name {
			return fields
		}
	}
	return map[string]any{}
}

func (e *Editor) targetsIn(object manifest.Object, pod *corev1.PodSpec) []helper.Target {
	if pod == nil {
		return nil
	}
	var targets []helper.Target
	for _, container := range pod.Containers {
		target := helper.Target{Container: container, Build: e.Loop.BuildOf(container.Image)}
		if target.Build.Image == nil {
			continue
		}
		if err := checkWorkload(object, pod, target); err != nil {
			e.obstruct(target.Build, fmt.Errorf("container %q of %s %s runs it, and %w", container.Name, object.GetKind(), object.GetName(), err))
		}
		targets = append(targets, target)
	}
	return targets
}

func checkWorkload(object manifest.Object, pod *corev1.PodSpec, target helper.Target) error {
	if paused, _, _ := unstructured.NestedBool(object.Object, "spec", "paused"); paused {
		return fmt.Errorf("that %s is paused", object.GetKind())
	}
	return target.Check(pod)
}

// without is the object less the images of those containers.
func without(object manifest.Object, targets []helper.Target) manifest.Object {
	if len(targets) == 0 {
		return object
	}
	rest := object.DeepCopy()
	for _, target := range targets {
		delete(containerFields(rest, target.Container.Name), "image")
	}
	return rest
}

// wrap adds to the fields as they are written, since the Go type would drop those that it does not know.
func (e *Editor) wrap(ctx context.Context, namespace string, object manifest.Object, pod *corev1.PodSpec, targets []helper.Target) error {
	installed, err := e.Install(ctx, namespace)
	if err != nil {
		return err
	}
	if err := unstructured.SetNestedField(object.Object, e.Loop.id, "spec", "template", "metadata", "labels", helper.LoopLabel); err != nil {
		return err
	}
	wrapping := installed.Wrap(pod, wire.Serve, targets...)
	fields, _ := podFields(object)
	appendTo(fields, "volumes", wrapping.Volumes)
	appendTo(fields, "initContainers", wrapping.InitContainers)
	for _, wrapped := range wrapping.Containers {
		container := containerFields(object, wrapped.Config.Container)
		appendTo(container, "volumeMounts", wrapped.Mounts)
		_ = unstructured.SetNestedStringSlice(container, wrapped.Command, "command") // it is a field of this very map
	}
	for _, container := range slices.Concat(pod.InitContainers, pod.Containers) {
		e.ownImages = append(e.ownImages, container.Image)
	}

	e.Loop.mu.Lock()
	e.Loop.installed[namespace] = installed
	e.Loop.mu.Unlock()
	e.Loop.keeper.follow(ctx, e.Client, namespace)
	return nil
}

func appendTo[Item any](fields map[string]any, name string, items []Item) {
	list, _ := fields[name].([]any)
	for i := range items {
		item, _ := runtime.DefaultUnstructuredConverter.ToUnstructured(&items[i]) // it is an API type
		list = append(list, item)
	}
	fields[name] = list
}
