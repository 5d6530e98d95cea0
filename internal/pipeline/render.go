package pipeline

import (
	"fmt"
	"io"
	"strings"

	"sigs.k8s.io/yaml"
)

// RenderJobs writes the plan's Jobs as YAML documents.
func (p *Plan) RenderJobs(out io.Writer) error {
	for _, u := range p.units {
		if u.job == nil {
			p.Warnings = append(p.Warnings, u.name+": it does not run as a Job, and is left out")
			continue
		}
		document, err := yaml.Marshal(u.job.Job)
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintf(out, "---\n%s", strings.TrimSuffix(string(document), "status: {}\n")); err != nil {
			return err
		}
	}
	return nil
}
