package builder

import (
	"fmt"
	"os/exec"

	"github.com/verify/verify/pkg/config"
)

// OnPath is the FindTool of a builder that always runs the same program.
func OnPath(program string) func(config.Artifact, string) error {
	return func(config.Artifact, string) error {
		if _, err := exec.LookPath(program); err != nil {
			return fmt.Errorf("%s is not on the PATH; install it", program)
		}
		return nil
	}
}
