package helm

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/sys/scratch"
	"github.com/verify/verify/internal/sys/tool"
)

// TestHook is an object that `helm test` would create.
type TestHook struct {
	Object manifest.Object
	Weight int
	// Source is its template's path in the chart, and Index counts the tests before it in that file.
	Source string
	Index  int
	// HasSteadyName is false for a name that differs from one rendering to the next. Only PlannedTests sets it.
	HasSteadyName bool
}

// IsTestHook reports whether `helm test` creates the object.
func IsTestHook(object manifest.Object) bool {
	events := HookEvents(object)
	return slices.Contains(events, "test") || slices.Contains(events, "test-success")
}

// IsOnlyTestHook reports whether the object is a hook that no install or upgrade creates.
func IsOnlyTestHook(object manifest.Object) bool {
	isForDeploying := func(event string) bool { return !strings.HasPrefix(event, "test") }
	return IsHook(object) && !slices.ContainsFunc(HookEvents(object), isForDeploying)
}

// IsTest tells a Job or Pod from the objects that it needs, which are its companions.
func (t TestHook) IsTest() bool {
	apiVersion, kind := t.Object.GetAPIVersion(), t.Object.GetKind()
	return apiVersion == "batch/v1" && kind == "Job" || apiVersion == "v1" && kind == "Pod"
}

// Is reports whether the installed hook is the one that t, a planned one, stands for.
func (t TestHook) Is(installed TestHook) bool {
	if t.HasSteadyName {
		return installed.Object.GetKind() == t.Object.GetKind() && manifest.NameOrPrefix(installed.Object) == manifest.NameOrPrefix(t.Object)
	}
	return installed.IsTest() && installed.Source == t.Source && installed.Index == t.Index
}

// ShortName stays the same from run to run, and leaves out the release's name.
func (t TestHook) ShortName(release string) string {
	if t.HasSteadyName {
		return strings.TrimPrefix(strings.TrimSuffix(manifest.NameOrPrefix(t.Object), "-"), release+"-")
	}
	stem := strings.TrimSuffix(path.Base(t.Source), path.Ext(t.Source))
	if t.Index == 0 {
		return stem
	}
	return fmt.Sprint(stem, "-", t.Index+1)
}

// PlannedTests renders the chart without a cluster, to name its tests before it is installed. They are in order of weight.
func (h Helm) PlannedTests(ctx context.Context, r Release) ([]TestHook, error) {
	folder, err := scratch.New()
	if err != nil {
		return nil, err
	}
	defer folder.Remove()
	r, err = h.prepare(ctx, r, folder.Path)
	if err != nil {
		return nil, err
	}
	render := func() ([]TestHook, error) {
		run := tool.Runner{Stdin: strings.NewReader(r.overrides)}
		out, err := h.output(ctx, run, r, slices.Concat([]string{"template"}, r.flags.Template, r.chartArgs)...)
		if err != nil {
			return nil, err
		}
		return testHooksIn(withoutPullNotice(out), r.Namespace)
	}
	hooks, err := render()
	if err != nil {
		return nil, err
	}
	// Many charts give their tests random names.
	again, err := render()
	for i := range hooks {
		name := manifest.NameOrPrefix(hooks[i].Object)
		hooks[i].HasSteadyName = slices.ContainsFunc(again, func(other TestHook) bool { return manifest.NameOrPrefix(other.Object) == name })
	}
	return hooks, err
}

// InstalledTests gives those of the release's latest revision, in order of weight.
func (h Helm) InstalledTests(ctx context.Context, r Release) ([]TestHook, error) {
	out, err := h.output(ctx, tool.Runner{}, r, "get", string(Hooks), r.Name)
	if err != nil {
		return nil, err
	}
	return testHooksIn(out, r.Namespace)
}

// sourceLine begins each document that Helm prints. What comes before the first slash is the chart's name.
var sourceLine = regexp.MustCompile(`(?m)^---\r?\n# Source: [^/\n]*/?(.*?)\r?\n`)

func testHooksIn(text, namespace string) ([]TestHook, error) {
	var hooks []TestHook
	sources := sourceLine.FindAllStringSubmatch(text, -1)
	for i, document := range sourceLine.Split(text, -1) {
		objects, err := decode(document)
		if err != nil {
			return nil, err
		}
		for _, object := range slices.DeleteFunc(objects, func(object manifest.Object) bool { return !IsTestHook(object) }) {
			object.SetNamespace(cmp.Or(object.GetNamespace(), namespace))
			hook := TestHook{Object: object}
			hook.Weight, _ = strconv.Atoi(object.GetAnnotations()["helm.sh/hook-weight"]) // as in Helm, anything else is 0
			if i > 0 {
				hook.Source = sources[i-1][1]
			}
			hooks = append(hooks, hook)
		}
	}
	slices.SortStableFunc(hooks, func(a, b TestHook) int { return cmp.Compare(a.Weight, b.Weight) })
	counts := map[string]int{}
	for i, hook := range hooks {
		if hook.IsTest() {
			hooks[i].Index = counts[hook.Source]
			counts[hook.Source]++
		}
	}
	return hooks, nil
}
