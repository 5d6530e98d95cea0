package engine

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/verify/verify/internal/engine/graph"
	"github.com/verify/verify/internal/engine/plan"
	"github.com/verify/verify/internal/engine/work"
	"github.com/verify/verify/internal/source/envfile"
	"github.com/verify/verify/internal/sys/watch"
	"github.com/verify/verify/pkg/config"
	"github.com/verify/verify/pkg/result"
)

// failer is the part of testing.T that rapid.T has too.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// loop is a Session over real files and real plans, whose nodes only note that they have run.
type loop struct {
	failer
	session *Session
	files   map[string]string
	env     map[string]string
	// outcomes has those of the nodes that do not pass, by their names.
	outcomes map[string]result.Outcome
	// planned names the tasks of the last round, also those that were then skipped.
	planned []string
	syncs   bool
}

// newLoop works in the current folder.
func newLoop(t failer, files map[string]string) *loop {
	l := &loop{failer: t, files: map[string]string{}, env: map[string]string{}, outcomes: map[string]result.Outcome{}}
	l.session = NewSession(&Env{}, l)
	for name, content := range files {
		l.write(name, content)
	}
	return l
}

func (l *loop) check(err error) {
	l.Helper()
	if err != nil {
		l.Fatalf("%v", err)
	}
}

func (l *loop) write(name, content string) {
	l.files[name] = content
	l.check(os.MkdirAll(filepath.Dir(name), 0o755))
	l.check(os.WriteFile(name, []byte(content), 0o644))
}

// Digest makes the loop its own Watcher. An input that is no file of the project never changes.
func (l *loop) Digest(input watch.Input) string {
	for name, content := range l.files {
		if watch.Path(name) == input {
			return content
		}
	}
	return ""
}

func (l *loop) Track(inputs []watch.Input) graph.Digests {
	digests := graph.Digests{}
	for _, input := range inputs {
		digests[input] = l.Digest(input)
	}
	return digests
}

func (*loop) Version() int { return 0 }

func (l *loop) freshPlan() (*plan.Plan, error) {
	ctx := context.Background()
	pipeline, err := config.Load(ctx, config.Options{File: "verify.yaml"})
	if err != nil {
		return nil, err
	}
	settings := plan.Settings{GlobalConfig: os.DevNull, Sync: l.syncs}
	for _, name := range slices.Sorted(maps.Keys(l.env)) {
		settings.Env = append(settings.Env, envfile.Var{Name: name, Value: l.env[name]})
	}
	request := plan.Request{Builds: plan.BuildPossible, Application: plan.DeployForRun, Steps: true, Tests: plan.Selected{}}
	return plan.New(ctx, pipeline, plan.Target{RunID: "test", Context: "test", Namespace: "test"}, settings, request)
}

// sourceOf is the one file that a node finds out about only when it runs, as a build does.
func sourceOf(id graph.ID) []watch.Input {
	if id.Kind != graph.Build {
		return nil
	}
	return watch.Paths(id.Name + "/source")
}

// round returns the names of the nodes that began, in alphabetical order, and the round's result.
func (l *loop) round() ([]string, result.Run) {
	l.Helper()
	planned, err := l.session.Plan(nil, l.freshPlan)
	l.check(err)

	var (
		mu  sync.Mutex
		ran []string
	)
	harmless := *planned
	harmless.Requires, harmless.Nodes = plan.Requirements{}, slices.Clone(planned.Nodes)
	for i := range harmless.Nodes {
		harmless.Nodes[i].Run = func(_ context.Context, task work.Task) result.Verdict {
			for _, input := range sourceOf(task.ID) {
				task.Reads(input)
			}
			mu.Lock()
			defer mu.Unlock()
			ran = append(ran, task.ID.String())
			if outcome, isSet := l.outcomes[task.ID.String()]; isSet {
				return result.Verdict{Outcome: outcome}
			}
			return result.Verdict{Outcome: result.Passed}
		}
	}
	l.planned = nil
	run, err := l.session.Round(context.Background(), &harmless, work.Output{Sink: func(event result.Event) {
		for _, task := range event.Planned {
			l.planned = append(l.planned, task.Name)
		}
	}})
	l.check(err)
	slices.Sort(ran)
	return ran, run
}

func inEmptyFolder(t *testing.T) { t.Chdir(t.TempDir()) }
