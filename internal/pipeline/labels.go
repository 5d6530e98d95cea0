package pipeline

import (
	"slices"

	"github.com/verify/verify/pkg/result"
)

// containers names the containers whose lines the unit prints, the regular ones first.
func (u unit) containers() []string {
	var names []string
	pod := u.job.Job.Spec.Template.Spec
	for _, container := range slices.Concat(pod.Containers, pod.InitContainers) {
		names = append(names, container.Name)
	}
	return names
}

// labeller names the source of each log line: by its container, as Skaffold
// does, but by its test where several have a container of that name.
type labeller map[string]int

func newLabeller(units []unit) labeller {
	users := labeller{}
	for _, u := range units {
		for _, name := range u.containers() {
			users[name]++
		}
	}
	return users
}

func (users labeller) wrap(u unit, sink result.Sink) result.Sink {
	own := u.containers()
	return func(event result.Event) {
		switch {
		case event.Kind != result.Log || users[event.Source] == 1 && slices.Contains(own, event.Source):
		case len(own) == 1 && own[0] == event.Source:
			event.Source = u.name
		default:
			event.Source = u.name + "/" + event.Source
		}
		sink(event)
	}
}
