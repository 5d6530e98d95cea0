package plan

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/verify/verify/internal/executor"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/source/template"
	"github.com/verify/verify/internal/stage/deploy"
	"github.com/verify/verify/internal/stage/deploy/helm"
	"github.com/verify/verify/internal/sys/process"
	"github.com/verify/verify/internal/sys/watch"
	"github.com/verify/verify/pkg/result"
)

// RenderJobs writes the plan's Jobs as YAML documents. A template whose variable a step or a build sets is left as it is written.
func (p *Plan) RenderJobs(out io.Writer, sink result.Sink) error {
	for _, t := range p.tests {
		kind := executorFor(t.spec)
		composer, isComposer := kind.(executor.JobComposer)
		if !isComposer || kind.Place(t.spec) != executor.OnCluster {
			sink.Warnf("%s: it does not run as a Job, and is left out", t.spec.Name)
			continue
		}
		spec := t.spec
		for spec.Shard.Index = range max(spec.Shards, 1) {
			if err := renderJob(out, composer, spec); err != nil {
				return err
			}
		}
	}
	return nil
}

func renderJob(out io.Writer, composer executor.JobComposer, spec executor.Test) error {
	composed, err := composer.Compose(spec)
	if err != nil {
		return err
	}
	document, err := yaml.Marshal(composed.Job)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, "---\n%s", strings.TrimSuffix(string(document), "status: {}\n"))
	return err
}

// withoutBuilds is what the commands that build nothing render a module with.
func (v *values) withoutBuilds(sink result.Sink) deploy.Values {
	return deploy.Values{Images: v.supplied, Vars: v.varsWithoutBuilds(), HookEnv: v.hookEnv(), Reads: func(watch.Input) {}, Sink: sink}
}

// RenderApplication writes the manifests that would be deployed. It builds nothing.
func (p *Plan) RenderApplication(ctx context.Context, out io.Writer, sink result.Sink) error {
	ctx = template.WithProgress(process.WithUserEnv(ctx, p.Target.UserEnv), sink)
	var (
		all        []manifest.Object
		references []string
	)
	for _, module := range p.modules {
		rendered, err := module.Render(ctx, p.values.withoutBuilds(sink))
		if err != nil {
			return err
		}
		if module.IsDeferred {
			p.values.warnOfUnreplaced(rendered.Objects, sink)
		}
		all = append(all, rendered.Objects...)
		references = append(references, rendered.References...)
		for _, release := range rendered.Releases {
			objects, err := helm.Helm{}.Template(ctx, release)
			if err != nil {
				return err
			}
			p.values.warnOfUnreplaced(objects, sink)
			references = append(references, p.values.selector.References(objects)...)
			p.values.selector.Substitute(objects, p.values.supplied)
			all = append(all, objects...)
		}
	}
	if slices.ContainsFunc(p.modules, (*deploy.Module).MayUseAnyImage) {
		for _, warning := range p.unusedImageWarnings(ctx, references) {
			sink.Warnf("%s", warning)
		}
	}
	written := p.values.artifactsBehind(p.values.selector.Images(all), template.Uses{})
	var unbuilt []string
	for _, artifact := range p.values.artifacts {
		if p.values.supplied[artifact.Image] == "" && slices.Contains(written, artifact.Image) {
			unbuilt = append(unbuilt, artifact.Image)
		}
	}
	if len(unbuilt) == 1 {
		sink.Warnf("%s is not replaced by a built image; pass a build of it with -a or --images", unbuilt[0])
	} else if len(unbuilt) > 1 {
		sink.Warnf("%s are not replaced by built images; pass builds of them with -a or --images", nameSome(unbuilt))
	}
	return manifest.Write(out, all)
}
