package docker

import (
	"cmp"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/verify/verify/internal/executor"
	"github.com/verify/verify/internal/executor/docker/daemon"
	"github.com/verify/verify/internal/source/image"
)

// addServices pulls their images when a cluster would.
func (c *composition) addServices(test executor.Test) error {
	for _, service := range test.ServiceContainers() {
		service.Image = cmp.Or(image.Lookup(test.Images, service.Image), service.Image)
		if test.IsWrittenForCluster() {
			expandReferences(&service, nil)
		}
		local := test.ExecutionMode.Local
		if hasFloatingTag(service.Image) && (local == nil || !local.UseLocalImages) {
			service.ImagePullPolicy = cmp.Or(service.ImagePullPolicy, corev1.PullAlways)
		}
		// Its probe, which may name one of its ports, is the engine's to make.
		rest := service
		rest.ReadinessProbe, rest.Ports = nil, nil
		ignored, err := daemon.Check(rest)
		if err != nil {
			return test.Errorf("services."+service.Name, "%s: %v", test.Name, err)
		}
		if len(ignored) > 0 {
			c.warnings = append(c.warnings, fmt.Sprintf("in Docker, %s of service %s has no effect", strings.Join(ignored, ", "), service.Name))
		}
		c.Services = append(c.Services, service)
	}
	return nil
}
