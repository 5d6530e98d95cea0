package engine

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/verify/verify/internal/engine/graph"
	"github.com/verify/verify/internal/engine/plan"
	"github.com/verify/verify/internal/testkit/proptest"
	"github.com/verify/verify/pkg/result"
)

// project is a config as a few numbers, each of which an edit can change. 0 leaves that part out.
type project map[string]int

var (
	configParts = []string{"artifact a", "artifact b", "manifests", "repeatable step", "lasting step", "test of b", "test naming a"}
	sourceFiles = []string{"a/source", "b/source", "check.sh", "app.yaml"}
)

func (p project) config() string {
	list := func(key string, parts ...string) string {
		var items []string
		for i := 0; i < len(parts); i += 2 {
			if version := p[parts[i]]; version > 0 {
				items = append(items, fmt.Sprintf(parts[i+1], version))
			}
		}
		return key + ": [" + strings.Join(items, ", ") + "]"
	}
	p["host test"] = 1
	return strings.Join([]string{
		"apiVersion: verify/v1",
		"build: {" + list("artifacts",
			"artifact a", "{image: a, context: a, docker: {target: t%d}}",
			"artifact b", "{image: b, context: b, docker: {target: t%d}}") + "}",
		"manifests: {" + list("rawYaml", "manifests", "app.yaml, extra%d.yaml") + "}",
		list("setup", "repeatable step", "{wait: {resource: pod/p%d}}", "lasting step", "{run: {name: r%d, image: b}}"),
		list("verify",
			"host test", "{name: host, retries: %d, host: {command: [sh, check.sh]}}",
			"test of b", "{name: of-b, retries: %d, container: {image: b}, executionMode: {kubernetesCluster: {}}}",
			"test naming a", `{name: naming-a, retries: %d, host: {command: [x], env: {A: '{{default "" .IMAGE_TAG_a}}'}}}`),
	}, "\n")
}

func podManifest(name string, version int) string {
	return fmt.Sprintf("{apiVersion: v1, kind: Pod, metadata: {name: %s}, spec: {containers: [{name: c%d, image: a}]}}", name, version)
}

// requirement spells out, for one node of a fresh plan, all that its result depends on, down to the files.
type requirement struct {
	*loop
	nodes map[graph.ID]plan.Node
	// unfinished counts each stage's runs that did not pass. What the next run makes is new to the nodes after it.
	unfinished map[string]int
}

func (r requirement) own(node plan.Node) string {
	text := fmt.Sprint(node.Fingerprint, " ", r.unfinished[node.ID.String()])
	for _, input := range slices.Concat(node.Inputs, sourceOf(node.ID)) {
		text += "|" + r.Digest(input)
	}
	return text + r.of(node.RedoneWith)
}

func (r requirement) whole(node plan.Node) string { return r.own(node) + r.of(node.Needs) }

func (r requirement) of(ids []graph.ID) string {
	text := ""
	for _, id := range ids {
		text += fmt.Sprintf("(%s %s)", id, r.whole(r.nodes[id]))
	}
	return text
}

// The model knows nothing of rounds or of how a change spreads. It only remembers for what each node last ran to its end.
func TestALoopRunsWhatAFreshPlanRequiresAndNothingElse(t *testing.T) {
	inEmptyFolder(t)
	proptest.CheckTimes(t, 100, func(t *rapid.T) {
		p := project{"artifact a": 1, "artifact b": 1, "manifests": 1, "lasting step": 1, "test of b": 1}
		l := newLoop(t, map[string]string{
			"a/source": "0", "b/source": "0", "check.sh": "0", "app.yaml": podManifest("app", 0),
			"extra1.yaml": podManifest("extra", 1), "extra2.yaml": podManifest("extra", 2),
		})
		ranFor, unfinished := map[string]string{}, map[string]int{}
		for number := range rapid.IntRange(2, 8).Draw(t, "rounds") {
			editAtRandom(t, l, p)
			fresh, err := l.freshPlan()
			l.check(err)
			required := requirementsOf(l, fresh, unfinished)

			clear(l.outcomes)
			if rapid.IntRange(0, 2).Draw(t, "trouble") == 0 {
				node := rapid.SampledFrom(fresh.Nodes).Draw(t, "troubled node").ID
				l.outcomes[node.String()] = rapid.SampledFrom([]result.Outcome{result.Error, result.Cancelled}).Draw(t, "outcome")
			}
			_, run := l.round()

			outcomes := map[string]result.Outcome{}
			var due []string
			for _, task := range run.Tasks {
				outcomes[task.Name] = task.Outcome
			}
			outdated := slices.DeleteFunc(slices.Clone(fresh.Nodes), func(node plan.Node) bool {
				return ranFor[node.ID.String()] == required[node.ID.String()] || node.Lifetime == graph.Final
			})
			for _, node := range fresh.Nodes {
				name := node.ID.String()
				isDue := slices.ContainsFunc(outdated, func(other plan.Node) bool {
					return other.ID == node.ID || node.Lifetime == graph.OneRound && slices.Contains(other.After, node.ID)
				})
				if isDue && node.Undoes && number == 0 {
					ranFor[name] = required[name]
				} else if isDue {
					due = append(due, name)
					// A test's failure is a result too. Anything else that did not pass has to be done again.
					if outcomes[name] == result.Passed || node.ID.IsTest() && outcomes[name] == result.Error {
						ranFor[name] = required[name]
					} else {
						delete(ranFor, name)
						unfinished[name]++
					}
				}
			}
			for name := range ranFor {
				if required[name] == "" {
					delete(ranFor, name)
				}
			}
			got := slices.DeleteFunc(l.planned, isFinal)
			if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(due))) {
				t.Fatalf("round %d took on %v, but %v were due, with the config\n%s", number+1, got, due, p.config())
			}
		}
	})
}

func requirementsOf(l *loop, fresh *plan.Plan, unfinished map[string]int) map[string]string {
	r := requirement{l, map[graph.ID]plan.Node{}, unfinished}
	for _, node := range fresh.Nodes {
		r.nodes[node.ID] = node
	}
	required := map[string]string{}
	for _, node := range fresh.Nodes {
		required[node.ID.String()] = "for " + r.whole(node)
		if node.Lifetime == graph.UntilUndone {
			required[node.ID.String()] = "for " + r.own(node)
		}
	}
	return required
}

// editAtRandom picks from few versions, so that edits are often undone again.
func editAtRandom(t *rapid.T, l *loop, p project) {
	for range rapid.IntRange(0, 3).Draw(t, "edits") {
		version := rapid.IntRange(0, 2).Draw(t, "version")
		switch what := rapid.SampledFrom(slices.Concat(configParts, sourceFiles, []string{"env"})).Draw(t, "what"); {
		case what == "env":
			l.env["WORD"] = fmt.Sprint(version)
		case what == "app.yaml":
			l.write(what, podManifest("app", version))
		case slices.Contains(sourceFiles, what):
			l.write(what, fmt.Sprint(version))
		default:
			p[what] = version
		}
	}
	l.write("verify.yaml", p.config())
}
