package build

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/verify/verify/internal/source/template"
	"github.com/verify/verify/internal/stage/build/builder"
	"github.com/verify/verify/internal/sys/tool"
	"github.com/verify/verify/internal/sys/watch"
	"github.com/verify/verify/pkg/config"
)

var (
	validTag = regexp.MustCompile(`^\w[\w.-]{0,127}$`)
	notInTag = regexp.MustCompile(`[^\w.-]|^[.-]`)
)

func (a Artifact) tagPolicy() config.TagPolicy {
	return *cmp.Or(a.Module.Build.TagPolicy, &config.TagPolicy{})
}

func chooseTag(ctx context.Context, artifact Artifact, job builder.Job, options Options) (tag string, err error) {
	tag = options.Tag
	if tag == "" {
		tag, err = tagger{job: job, kind: artifact.kind(), onRead: options.Reads}.tag(ctx, artifact.tagPolicy())
		if err != nil {
			return "", err
		}
	}
	if !validTag.MatchString(tag) {
		return "", fmt.Errorf("%q is not a valid tag", tag)
	}
	return tag, nil
}

// tagger follows tag policies for a job that has no tag yet.
type tagger struct {
	job    builder.Job
	kind   builder.Kind
	onRead func(watch.Input)
}

func (t tagger) tag(ctx context.Context, policy config.TagPolicy) (string, error) {
	switch {
	case policy.SHA256 != nil:
		return "latest", nil
	case policy.InputDigest != nil:
		return t.inputDigest(ctx)
	case policy.EnvTemplate != nil:
		vars := t.job.Vars()
		vars["IMAGE_NAME"] = t.job.Artifact.Image
		return template.ExpandUnder(ctx, policy.EnvTemplate.Template, vars)
	case policy.DateTime != nil:
		return dateTag(policy.DateTime.Format, policy.DateTime.TimeZone)
	case policy.CustomTemplate != nil:
		return t.customTag(ctx, policy.CustomTemplate.Template, policy.CustomTemplate.Components)
	}
	return gitTag(ctx, t.job.Dir, *cmp.Or(policy.GitCommit, &config.GitTag{}))
}

func (t tagger) inputDigest(ctx context.Context) (string, error) {
	untagged, err := t.kind.New(t.job)
	if err != nil {
		return "", err
	}
	read := readSources(ctx, t.job, untagged, t.onRead)
	return read.sources, read.err
}

func (t tagger) customTag(ctx context.Context, text string, components []config.TagComponent) (tag string, err error) {
	vars := t.job.Vars()
	vars["DATE"], err = dateTag("", "")
	if err != nil {
		return "", err
	}
	builtIn := []config.TagComponent{
		{Name: "GIT"},
		{Name: "SHA", TagPolicy: config.TagPolicy{SHA256: &struct{}{}}},
		{Name: "INPUT_DIGEST", TagPolicy: config.TagPolicy{InputDigest: &struct{}{}}},
	}
	for _, component := range append(builtIn, components...) {
		if !mentions(text, component) {
			continue
		}
		vars[component.Name], err = t.tag(ctx, component.TagPolicy)
		if err != nil {
			return "", err
		}
	}
	return template.ExpandUnder(ctx, text, vars)
}

func mentions(text string, component config.TagComponent) bool {
	return strings.Contains(text, "."+component.Name)
}

// tagTemplates lists the templates that following the policy at that key expands.
func tagTemplates(key string, policy config.TagPolicy) []builder.Template {
	var all []builder.Template
	if policy.EnvTemplate != nil {
		all = append(all, builder.Template{Key: key + ".envTemplate.template", Text: policy.EnvTemplate.Template})
	}
	if custom := policy.CustomTemplate; custom != nil {
		all = append(all, builder.Template{Key: key + ".customTemplate.template", Text: custom.Template})
		for i, component := range custom.Components {
			if mentions(custom.Template, component) {
				all = append(all, tagTemplates(fmt.Sprint(key, ".customTemplate.components.", i), component.TagPolicy)...)
			}
		}
	}
	return all
}

func dateTag(format, zone string) (string, error) {
	location, err := time.LoadLocation(cmp.Or(zone, "Local"))
	if err != nil {
		return "", err
	}
	now := time.Now().In(location).Format(cmp.Or(format, "2006-01-02_15-04-05.999_MST"))
	return notInTag.ReplaceAllString(now, "_"), nil
}

// gitQueries holds the arguments of git for each variant of gitCommit.
var gitQueries = map[string][]string{
	"tags":            {"describe", "--tags", "--always"},
	"commitsha":       {"rev-parse", "HEAD"},
	"abbrevcommitsha": {"rev-parse", "--short", "HEAD"},
	"treesha":         {"rev-parse", "HEAD:./"},
	"abbrevtreesha":   {"rev-parse", "--short", "HEAD:./"},
	"branches":        {"branch", "--show-current"},
}

func gitTag(ctx context.Context, dir string, policy config.GitTag) (string, error) {
	git := func(args ...string) (string, error) {
		return tool.Runner{Dir: dir}.Output(ctx, append([]string{"git"}, args...)...)
	}
	query, isKnown := gitQueries[strings.ToLower(cmp.Or(policy.Variant, "tags"))]
	if !isKnown {
		return "", fmt.Errorf("%q is not a variant of gitCommit", policy.Variant)
	}
	tag, err := git(query...)
	if err == nil && tag == "" {
		tag, err = git(gitQueries["abbrevcommitsha"]...) // on no branch
	}
	if err != nil {
		return "latest", ctx.Err() // not a repository, or one without a commit
	}
	tag = notInTag.ReplaceAllString(policy.Prefix+tag, "_")
	changes, _ := git("status", ".", "--porcelain")
	if changes != "" && !policy.IgnoreChanges {
		tag += "-dirty"
	}
	return tag, nil
}
