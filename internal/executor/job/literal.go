package job

import (
	"encoding/json"
	"maps"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/verify/verify/internal/executor"
	"github.com/verify/verify/pkg/config"
)

// movedFromDocker is for --mode cluster, which runs a container that was written for Docker.
func movedFromDocker(test executor.Test) (executor.Test, error) {
	if local := test.ExecutionMode.Local; local != nil && len(local.Mounts) > 0 {
		return test, test.Errorf("executionMode.local.mounts",
			"%s: a cluster cannot mount this machine's files, so --mode cluster cannot run this", test.Name)
	}
	container := test.Container.Value
	// Docker takes more names than Kubernetes does.
	if len(validation.IsDNS1123Label(container.Name)) > 0 {
		container.Name = ""
	}
	test.Services = maps.Clone(test.Services)
	for name, service := range test.Services {
		service.Container = escaped(service.Container)
		test.Services[name] = service
	}
	var err error
	test.Container, err = Literal(container)
	return test, err
}

// Literal keeps the kubelet from expanding $(NAME) and $$ in the container's command and variables.
func Literal(container corev1.Container) (*config.Partial[corev1.Container], error) {
	container = escaped(container)
	text, err := json.Marshal(container)
	return &config.Partial[corev1.Container]{Value: container, JSON: text}, err
}

func escaped(container corev1.Container) corev1.Container {
	container = *container.DeepCopy()
	escape := strings.NewReplacer("$", "$$").Replace
	for i, variable := range container.Env {
		container.Env[i].Value = escape(variable.Value)
	}
	for _, words := range [][]string{container.Command, container.Args} {
		for i, word := range words {
			words[i] = escape(word)
		}
	}
	return container
}
