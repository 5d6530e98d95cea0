package scaffold

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/verify/verify/internal/source/image"
)

// draft is all that has been decided of a config.
type draft struct {
	artifacts []artifact
	// unused says, of each Dockerfile that is not built, why not.
	unused         []string
	chosen, others []installation
	workloads      []workload
	endpoints      []endpoint
	// started are run by setup steps, since the project has no manifests.
	started []artifact
	tests   []test
	doubts  []string
}

// test is an entry under `verify:`.
type test struct {
	name, comment string
	// lines are its keys after the name, as YAML.
	lines       []string
	isInCluster bool
	// isOff has it written as a comment.
	isOff bool
}

func draftFrom(ctx context.Context, found *findings) *draft {
	d := &draft{}
	sources, unusable := found.sources()
	all := found.installations(ctx)
	d.chosen, d.others = choose(all, ownImagesOf(all, sources), len(found.dockerfiles) > 0)
	if len(d.chosen) > 0 {
		d.buildWhatIsDeployed(sources)
	} else {
		d.startWhatIsBuilt(sources)
	}
	for _, s := range sources {
		if s.dockerfile != nil && !isUsed(s, d.artifacts) {
			d.unused = append(d.unused, fmt.Sprintf("%s: nothing that is deployed seems to use it", s))
		}
	}
	for _, each := range unusable {
		d.unused = append(d.unused, fmt.Sprintf("%s: %v", each.path, each.err))
	}
	d.addTests(found)
	for _, each := range found.unreadable {
		d.doubt("%s is left out, since it cannot be read: %s", each.path, firstLine(each.err.Error()))
	}
	return d
}

// ownImagesOf tells the images that some installation would have built.
func ownImagesOf(all []installation, sources []source) func(written string) bool {
	own := map[string]bool{}
	for _, each := range all {
		artifacts, _ := pair(each.images, workloadsAmong(each.objects), sources)
		for _, a := range artifacts {
			own[image.Canonical(a.image)] = true
		}
	}
	return func(written string) bool { return own[image.Canonical(written)] }
}

func (d *draft) doubt(format string, args ...any) {
	d.doubts = append(d.doubts, fmt.Sprintf(format, args...))
}

func (d *draft) buildWhatIsDeployed(sources []source) {
	sum := combined(d.chosen)
	for _, each := range d.chosen {
		if errors.Is(each.err, exec.ErrNotFound) {
			d.doubt("install helm, which %s needs; without it, no test of its Services was written", each)
		} else if each.err != nil {
			d.doubt("%s cannot be rendered as it is: %s", each, firstLine(each.err.Error()))
		}
	}
	if kinds := sum.foreignKinds(); len(kinds) > 0 {
		d.doubt("the cluster needs the controllers of %s", strings.Join(kinds, ", "))
	}
	d.workloads = workloadsAmong(sum.objects)
	d.endpoints = endpointsAmong(sum.objects, d.workloads)

	var unbuilt []string
	d.artifacts, unbuilt = pair(sum.images, d.workloads, sources)
	for _, name := range unbuilt {
		d.doubt("nothing here seems to build %s, so the tests run against the published image; "+
			"if it is yours, add it under build.artifacts", name)
	}
	for _, a := range d.artifacts {
		if a.isGuess {
			d.doubt("it is a guess that %s is built from %s, since no name ties them together; "+
				"if it is not, correct build.artifacts", a.image, a.source)
		}
		isPinned := func(written string) bool {
			return image.Repository(written) == a.image && strings.Contains(written, "@")
		}
		if slices.ContainsFunc(sum.images, isPinned) {
			d.doubt("a manifest pins %s by its digest, so the built image does not replace it; remove the digest", a.image)
		}
	}
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

// startWhatIsBuilt runs each image that declares a port, as `kubectl create deployment` and `kubectl expose` would.
func (d *draft) startWhatIsBuilt(sources []source) {
	for _, s := range mainSources(sources) {
		if s.dockerfile == nil {
			continue
		}
		a := artifact{image: unique(s.names[0], d.builds), source: s}
		d.artifacts = append(d.artifacts, a)
		if len(s.dockerfile.ports) == 0 {
			d.doubt("%s is built and not started, since there is no manifest and %s names no port; add an EXPOSE line", a.image, s)
			continue
		}
		pod := &corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{"run": a.image}}}
		pod.Spec.Containers = []corev1.Container{{Image: a.image}}
		w := workload{kind: "Deployment", name: a.image, pod: pod}
		d.started, d.workloads = append(d.started, a), append(d.workloads, w)
		if port := s.dockerfile.ports[0]; slices.Contains(usualHTTPPorts, port) || s.hasWebFramework() {
			d.endpoints = append(d.endpoints, endpoint{service: a.image, port: port, isOnlyPort: true, behind: w})
		}
	}
}

func (d *draft) builds(name string) bool {
	return slices.ContainsFunc(d.artifacts, func(a artifact) bool { return a.image == name })
}

// unique adds a number to a name that is taken.
func unique(name string, isTaken func(string) bool) string {
	for base, n := name, 2; isTaken(name); n++ {
		name = fmt.Sprint(base, "-", n)
	}
	return name
}

func (d *draft) addTests(found *findings) {
	for _, e := range d.endpoints {
		d.addTest(e.test())
		if e.probe == nil {
			d.doubt("the test of %s passes even on a 404, since no HTTP probe names a path; give it one that exists", e.service)
		}
	}
	for _, w := range d.workloads {
		isAsked := slices.ContainsFunc(d.endpoints, func(e endpoint) bool { return e.behind.pod == w.pod })
		isOwn := slices.ContainsFunc(w.pod.Spec.Containers, func(c corev1.Container) bool { return d.builds(image.Repository(c.Image)) })
		if !isAsked && (isOwn || len(d.artifacts)+len(d.endpoints) == 0) {
			d.addTest(w.stayUpTest())
			d.doubt("no test calls %s, which is only checked to stay up", w.name)
		}
	}
	for _, t := range slices.Concat(d.pytestSuites(found.pythonTests), found.goSuites(d.isOfAlternative), found.npmSuites(d.isOfAlternative)) {
		d.addTest(t)
	}
	if scripts := found.testScripts; len(scripts) > 0 {
		d.doubt("no test was written for %s; if a script is a test, add it under verify", someOf(scripts))
	}
	hasChartTests := slices.ContainsFunc(d.chosen, func(each installation) bool { return each.hasTests })
	if !hasChartTests && !slices.ContainsFunc(d.tests, func(t test) bool { return !t.isOff }) {
		d.addTest(test{name: "example", comment: "This one checks nothing. Replace it.", lines: []string{"host: {command: [echo, replace me]}"}})
		d.doubt("no test was found, and the one named example checks nothing")
	}
}

// someOf keeps a long list to one line.
func someOf(names []string) string {
	const most = 3
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// isOfAlternative reports whether a folder holds another way to deploy, and nothing of the chosen one.
func (d *draft) isOfAlternative(dir string) bool {
	isInside := func(each installation) bool { return within(each.path, dir) }
	isBuilt := func(a artifact) bool { return within(a.context, dir) }
	return dir != "." && slices.ContainsFunc(d.others, isInside) && !slices.ContainsFunc(d.chosen, isInside) &&
		!slices.ContainsFunc(d.artifacts, isBuilt)
}

func (d *draft) addTest(t test) {
	t.name = unique(t.name, func(name string) bool {
		return slices.ContainsFunc(d.tests, func(other test) bool { return other.name == name })
	})
	d.tests = append(d.tests, t)
	if t.isOff {
		d.doubt("the test %s is commented out, since this machine lacks its program", t.name)
	}
}
