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
		for shard := range max(u.shards, 1) {
			if err := p.renderJob(p.Masker().Writer(out), u, shard); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *Plan) renderJob(out io.Writer, u unit, shard int) error {
	c := p.newComposer()
	c.shard, c.warn = shard, func(string, string) {}
	u, err := u.recompose(c)
	if err != nil {
		return err
	}
	document, err := yaml.Marshal(u.job.Job)
	if err == nil {
		_, err = fmt.Fprintf(out, "---\n%s", strings.TrimSuffix(string(document), "status: {}\n"))
	}
	return err
}
