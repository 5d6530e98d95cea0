package engine

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/verify/verify/pkg/k8sjob"
	"github.com/verify/verify/pkg/result"
)

// containers lists the unit's containers, the regular ones first.
func (u unit) containers() []corev1.Container {
	switch {
	case u.job != nil:
		pod := u.job.Job.Spec.Template.Spec
		return slices.DeleteFunc(slices.Concat(pod.Containers, pod.InitContainers), func(c corev1.Container) bool {
			return u.hasOutputs && c.Name == k8sjob.OutputsContainer
		})
	case u.container != nil:
		return []corev1.Container{u.container.Container}
	}
	return nil
}

func (u unit) images() []string {
	var images []string
	for _, container := range u.containers() {
		images = append(images, container.Image)
	}
	return images
}

// sources names where the unit's lines come from.
func (u unit) sources() []string {
	if u.job == nil {
		return []string{u.name}
	}
	var names []string
	for _, container := range u.containers() {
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
		for _, name := range u.sources() {
			users[name]++
		}
	}
	return users
}

func (users labeller) wrap(u unit, sink result.Sink) result.Sink {
	own := u.sources()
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
