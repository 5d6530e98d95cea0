package config

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/verify/verify/internal/source/suggest"
	"github.com/verify/verify/internal/source/template"
	"github.com/verify/verify/internal/source/textfile"
	"github.com/verify/verify/internal/source/yamldoc"
)

// Kind is the key that says what the step does.
func (s Step) Kind() string {
	if kinds := s.kinds(); len(kinds) > 0 {
		return kinds[0]
	}
	return ""
}

func (s Step) kinds() []string {
	var kinds []string
	for _, field := range s.node.Without("timeout").Entries() {
		if !field.Value.Absent() {
			kinds = append(kinds, field.Key)
		}
	}
	return kinds
}

// Yields names the variable that the step sets, if any.
func (s Step) Yields() string { return s.node.Get(s.Kind(), "as").Str() }

// Expand fills in the templates in the step's strings.
func (s Step) Expand(vars map[string]string) (Step, error) { return s.ExpandWith(template.With(vars)) }

// ExpandWith is Expand for a caller that evaluates templates itself. expand gets each string, always in the same order.
func (s Step) ExpandWith(expand func(text string) (string, error)) (Step, error) {
	var problems textfile.Problems
	node := s.node.MapStrings(func(n *yamldoc.Node) *yamldoc.Node {
		text, err := expand(n.Text)
		if err != nil {
			problems.Add(n.Pos.Errorf("%w", err))
		}
		return yamldoc.NewString(text, n.Pos)
	})
	expanded := Step{Source: s.Source}
	if len(problems) == 0 {
		problems.Add(json.Unmarshal(node.JSON(), &expanded))
		// An empty variable must not widen what the step picks.
		problems.Add(expanded.check())
	}
	return expanded, problems.Err()
}

func (l *loader) readSteps(v *visit, key string) []Step {
	var steps []Step
	actions := make([]string, len(l.pipeline.Actions))
	for i, action := range l.pipeline.Actions {
		actions[i] = action.Name
	}
	for _, node := range v.node.Get(key).Elements() {
		step := yamldoc.Decode[Step](&l.Checker, node, "the step")
		step.Source = l.source(node, v)
		if !node.Is(yamldoc.Map) {
			continue // already reported
		}
		l.Problems.Add(step.check())
		if step.Action != "" && !slices.Contains(actions, step.Action) {
			l.Problems.Add(step.Errorf("action", "there is no action %q%s", step.Action, suggest.Hint(step.Action, actions)))
		}
		steps = append(steps, step)
	}
	return steps
}

// ForwardSteps gives the module's portForward entries as steps.
func (m Module) ForwardSteps() []Step {
	var steps []Step
	for i, f := range m.PortForward {
		written := m.node.Get("portForward", strconv.Itoa(i))
		text := func(value string) *yamldoc.Node { return yamldoc.NewString(value, written.Pos) }
		local := f.LocalPort
		if local == 0 {
			local, _ = strconv.Atoi(f.Port) // a named port gets a free one
		}
		forward := written.Without("resourceType", "resourceName", "localPort").
			With("resource", text(f.Type+"/"+f.Name)).With("localPort", text(strconv.Itoa(local)))
		node := yamldoc.Conform[Step](&yamldoc.Checker{}, (*yamldoc.Node)(nil).With("forward", forward), "portForward")
		steps = append(steps, Step{Source: Source{node: node}})
	}
	return steps
}

func count(conditions ...bool) int {
	return len(slices.DeleteFunc(conditions, func(holds bool) bool { return !holds }))
}

var variableName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

func (s Step) check() error {
	if len(s.kinds()) != 1 {
		return s.Errorf("", "a step takes exactly one of create, apply, get, delete, run, expose, forward, wait, event and action")
	}
	if name := s.Yields(); name != "" && !variableName.MatchString(name) {
		return s.Errorf(s.Kind()+".as", "%q is not a variable's name", name)
	}
	for _, key := range []string{"image", "revision"} {
		// Left out, either would mean a wait for any version.
		if s.node.Get("wait", key).Is(yamldoc.Null) {
			return s.Errorf("wait."+key, "%s has no value", key)
		}
	}
	if lack := s.lack(); lack != "" {
		return s.Errorf(s.Kind(), "%s needs %s", s.Kind(), lack)
	}
	return nil
}

// lack says what the step would need to make sense, or is empty.
func (s Step) lack() string {
	const objects, target = "either file or inline", "a resource as KIND/NAME, or a selector"
	unless := func(fine bool, lack string) string {
		if fine {
			return ""
		}
		return lack
	}
	switch {
	case s.Create != nil:
		return unless(count(s.Create.File != "", s.Create.Inline != nil) == 1, objects)
	case s.Apply != nil:
		return unless(count(s.Apply.File != "", s.Apply.Inline != nil) == 1, objects)
	case s.Get != nil:
		return unless(s.Get.valid(), target)
	case s.Delete != nil:
		d := s.Delete
		return unless(count(d.File != "", d.Inline != nil, d.given()) == 1 && (!d.given() || d.valid()), "one of file, inline, "+target)
	case s.Run != nil:
		return s.Run.lack()
	case s.Expose != nil:
		return unless(Target{Resource: s.Expose.Resource}.valid(), "a resource as KIND/NAME")
	case s.Forward != nil:
		return unless(s.Forward.valid(), target)
	case s.Wait != nil && s.Wait.Istio != "":
		return unless(!s.Wait.given() && !s.Wait.IsForRollout(), "either istio or a resource")
	case s.Wait != nil && s.Wait.IsForRollout():
		return s.Wait.lackForRollout()
	case s.Wait != nil:
		w := s.Wait
		return unless(w.valid() && count(w.Condition != "", w.JSONPath != "", w.Deleted) <= 1 && (w.Value == nil || w.JSONPath != ""),
			target+", and at most one of condition, jsonPath (with value) and deleted")
	case s.Event != nil:
		e := s.Event
		return unless(e.Reason != "" && count(e.Node != "", e.Nodes != "", e.given()) == 1 && (!e.given() || e.valid()), "a reason, and one of node, nodes, "+target)
	}
	return unless(s.Action != "", "a value")
}

func (t Target) given() bool { return t.Resource != "" || t.Selector != "" }

func (t Target) valid() bool {
	kind, name, named := strings.Cut(t.Resource, "/")
	if named {
		return kind != "" && name != "" && t.Selector == ""
	}
	return strings.TrimSpace(t.Selector) != ""
}

// IsForRollout reports whether the step waits for an image or a revision.
func (w WaitStep) IsForRollout() bool { return w.Image != nil || w.Revision != nil }

func (w WaitStep) lackForRollout() string {
	switch {
	case !w.valid() || w.Selector != "":
		return "a resource as KIND/NAME, to follow its rollout"
	case w.Condition != "" || w.JSONPath != "" || w.Value != nil || w.Deleted:
		return "to do without condition, jsonPath and deleted, to follow a rollout"
	case w.Image != nil && *w.Image == "":
		return "an image that is not empty"
	case w.Revision != nil && *w.Revision == "":
		return "a revision that is not empty"
	}
	return ""
}

func (r RunStep) lack() string {
	switch {
	case r.Name == "" || r.Image == "":
		return "a name and an image"
	case r.Expose && r.Port == 0:
		return "a port to expose"
	case r.Kind != "" && (r.Kind == "CronJob") != (r.Schedule != ""):
		return "a schedule for a CronJob, and only for that"
	case r.Replicas != nil && (r.Kind != "" && r.Kind != "Deployment" || r.Schedule != ""):
		return "to be a Deployment to have replicas"
	}
	return ""
}
