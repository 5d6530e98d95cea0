package engine

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/stage/deploy/helm"
	"github.com/verify/verify/pkg/result"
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

// RenderApplication writes the manifests that would be deployed. It builds nothing.
func (p *Plan) RenderApplication(ctx context.Context, out io.Writer, sink result.Sink) error {
	var all []manifest.Object
	for _, d := range p.deployments {
		objects, err := p.render(ctx, d, p.images, sink)
		if err != nil {
			return err
		}
		all = append(all, objects...)
		releases, _ := helm.Releases(d.Module, p.helmNamespaces(), p.plannedVars()) // planning has checked them
		for _, release := range releases {
			if objects, err = (helm.Helm{Images: p.images}).Template(ctx, release); err != nil {
				return err
			}
			all = append(all, objects...)
		}
	}
	for _, artifact := range p.artifacts {
		if p.images[artifact.Image] == "" && slices.Contains(manifest.Images(all), artifact.Image) {
			sink.Warnf("%s is left as it is written; pass a build of it with -a or --images", artifact.Image)
		}
	}
	return manifest.Write(out, all)
}
