package config

import (
	"slices"
	"strings"

	"github.com/verify/verify/internal/source/yamldoc"
)

// testKind is a key that says what a test does.
type testKind struct {
	key string
	// describes goes on from "a test that".
	describes string
	// foreign are the keys that such a test cannot have, apart from the other kinds' own.
	foreign []string
}

// testKinds has the container last, since a goTest may have one too.
func testKinds() []testKind {
	notForChecks := append(containerKeys(), "shards")
	return []testKind{
		{"host", "runs on the host", append(containerKeys(), "within")},
		{"http", "makes a request", notForChecks},
		{"assert", "looks at objects", notForChecks},
		{"refused", "makes a dry run", notForChecks},
		{"goTest", "runs Go tests", []string{"within"}},
		{"container", "runs a container", []string{"within"}},
	}
}

func containerKeys() []string {
	return []string{"container", "executionMode", "in", "pod", "podSecurity", "sidecars", "services", "mesh", "files", "outputs"}
}

// kindOf is a container for a test that has only a Job manifest, and for one that says nothing.
func kindOf(test *yamldoc.Node) (kind testKind, isWritten bool) {
	for _, kind = range testKinds() {
		if !test.Get(kind.key).Absent() {
			return kind, true
		}
	}
	return kind, test.Get("executionMode", "kubernetesCluster", "jobManifestPath").Str() != ""
}

// excluded lists all the keys that a test of the kind cannot have.
func (k testKind) excluded() []string {
	keys := slices.Clone(k.foreign)
	for _, other := range testKinds() {
		if other.key != k.key && other.key != "container" {
			keys = append(keys, other.key)
		}
	}
	return keys
}

// inheritedBy leaves out of the defaults what does not apply to the test's kind.
func inheritedBy(test, defaults *yamldoc.Node) *yamldoc.Node {
	kind, isWritten := kindOf(test)
	namesProgram := slices.ContainsFunc(goTestsOwnKeys(), func(key string) bool { return test.Get("container", key) != nil })
	onlyAdjustsGoTest := kind.key == "container" && !namesProgram && !defaults.Get("goTest").Absent()
	if !isWritten || onlyAdjustsGoTest {
		kind, _ = kindOf(defaults)
		return defaults.Without(kind.foreign...)
	}
	if container := defaults.Get("container"); kind.key == "goTest" && container != nil {
		defaults = defaults.With("container", container.Without(goTestsOwnKeys()...))
	}
	// A request goes either to a Service or to an address.
	if request := defaults.Get("http"); request != nil && test.Get("http", "url") != nil {
		defaults = defaults.With("http", request.Without("service", "port", "namespace"))
	} else if request != nil && test.Get("http", "service") != nil {
		defaults = defaults.With("http", request.Without("url"))
	}
	return defaults.Without(kind.excluded()...)
}

// goTestsOwnKeys are the fields of its container that a goTest fills in.
func goTestsOwnKeys() []string { return []string{"image", "command", "args"} }

func (l *loader) checkKeysOfKind(test Test) {
	kind, isWritten := kindOf(test.node)
	if !isWritten {
		const choices = "a container, a jobManifestPath, or one of host, http, assert, refused and goTest"
		l.Problems.Add(test.Errorf("container", "test %q has nothing to run: give it %s", test.Name, choices))
		return
	}
	for _, key := range kind.excluded() {
		// The key in has been spelt out as an executionMode, and one message is enough.
		isImplied := key == "executionMode" && test.In != ""
		if !test.node.Get(key).Absent() && !isImplied {
			l.Problems.Add(test.Errorf(key, "%s does not apply to a test that %s", key, kind.describes))
		}
	}
	if test.Host != nil && len(test.Host.Command) == 0 {
		l.Problems.Add(test.Errorf("host.command", "test %q needs a list with the program and its arguments", test.Name))
	}
	for _, key := range goTestsOwnKeys() {
		if test.GoTest != nil && !test.node.Get("container", key).Absent() {
			l.Problems.Add(test.Errorf("container."+key, "goTest sets the container's %s; it has fromImage and flags for that", key))
		}
	}
	l.Problems.Add(test.checkKind())
}

// Place is where containers run.
type Place string

// YAMLValues lists the places.
func (Place) YAMLValues() []string { return []string{"cluster", "docker"} }

// modeOf is the key of executionMode that a place is short for, or empty.
func modeOf(place *yamldoc.Node) string {
	return map[string]string{"cluster": "kubernetesCluster", "docker": "local"}[place.Str()]
}

// spellOutPlace writes the key in as the executionMode that it is short for, so that either can go over the other in the defaults.
func (l *loader) spellOutPlace(n *yamldoc.Node) *yamldoc.Node {
	place := n.Get("in")
	mode := modeOf(place)
	if mode == "" {
		return n
	}
	var others []string
	for _, written := range n.Get("executionMode").Entries() {
		if written.Key != mode && !written.Value.Absent() {
			others = append(others, written.Key)
		}
	}
	if len(others) > 0 {
		l.Problems.Add(n.PosOf("in").Errorf("`in: %s` contradicts executionMode.%s", place.Str(), strings.Join(others, ", ")))
		return n
	}
	if !n.Get("executionMode", mode).Absent() {
		return n
	}
	return n.WithPath([]string{"executionMode", mode}, &yamldoc.Node{Kind: yamldoc.Map, Pos: place.Pos})
}
