package build

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/verify/verify/internal/source/template"
	"github.com/verify/verify/internal/sys/tool"
	"github.com/verify/verify/pkg/config"
)

var (
	validTag = regexp.MustCompile(`^\w[\w.-]{0,127}$`)
	notInTag = regexp.MustCompile(`[^\w.-]|^[.-]`)
)

func (j *job) chooseTag(ctx context.Context) (tag string, err error) {
	if tag = j.Tag; tag == "" {
		tag, err = j.tagBy(ctx, *cmp.Or(j.Module.Build.TagPolicy, &config.TagPolicy{}))
	}
	if err == nil && !validTag.MatchString(tag) {
		err = fmt.Errorf("%q is not a valid tag", tag)
	}
	return tag, err
}

func (j *job) tagBy(ctx context.Context, policy config.TagPolicy) (string, error) {
	switch {
	case policy.SHA256 != nil:
		return "latest", nil
	case policy.InputDigest != nil:
		digest, _, err := j.sourceDigest(ctx, j.builder())
		return digest, err
	case policy.EnvTemplate != nil:
		vars := j.vars()
		vars["IMAGE_NAME"] = j.Image
		return template.Expand(policy.EnvTemplate.Template, vars)
	case policy.DateTime != nil:
		return dateTag(policy.DateTime.Format, policy.DateTime.TimeZone)
	case policy.CustomTemplate != nil:
		return j.customTag(ctx, policy.CustomTemplate.Template, policy.CustomTemplate.Components)
	}
	return j.gitTag(ctx, *cmp.Or(policy.GitCommit, &config.GitTag{}))
}

func dateTag(format, zone string) (string, error) {
	location, err := time.LoadLocation(cmp.Or(zone, "Local"))
	if err != nil {
		return "", err
	}
	return notInTag.ReplaceAllString(time.Now().In(location).Format(cmp.Or(format, "2006-01-02_15-04-05.999_MST")), "_"), nil
}

func (j *job) customTag(ctx context.Context, text string, components []config.TagComponent) (tag string, err error) {
	vars := j.vars()
	if vars["DATE"], err = dateTag("", ""); err != nil {
		return "", err
	}
	builtIn := []config.TagComponent{
		{Name: "GIT"}, {Name: "SHA", TagPolicy: config.TagPolicy{SHA256: &struct{}{}}}, {Name: "INPUT_DIGEST", TagPolicy: config.TagPolicy{InputDigest: &struct{}{}}},
	}
	for _, component := range append(builtIn, components...) {
		if strings.Contains(text, "."+component.Name) {
			if vars[component.Name], err = j.tagBy(ctx, component.TagPolicy); err != nil {
				return "", err
			}
		}
	}
	return template.Expand(text, vars)
}

func (j *job) gitTag(ctx context.Context, policy config.GitTag) (string, error) {
	git := func(args ...string) (string, error) {
		return tool.Runner{Dir: j.dir}.Output(ctx, append([]string{"git"}, args...)...)
	}
	query, known := map[string][]string{
		"tags": {"describe", "--tags", "--always"}, "commitsha": {"rev-parse", "HEAD"}, "abbrevcommitsha": {"rev-parse", "--short", "HEAD"},
		"treesha": {"rev-parse", "HEAD:./"}, "abbrevtreesha": {"rev-parse", "--short", "HEAD:./"}, "branches": {"branch", "--show-current"},
	}[strings.ToLower(cmp.Or(policy.Variant, "tags"))]
	if !known {
		return "", fmt.Errorf("%q is not a variant of gitCommit", policy.Variant)
	}
	tag, err := git(query...)
	if err == nil && tag == "" {
		tag, err = git("rev-parse", "--short", "HEAD") // on no branch
	}
	if err != nil {
		return "latest", ctx.Err() // not a repository, or one without a commit
	}
	tag = notInTag.ReplaceAllString(policy.Prefix+tag, "_")
	if changes, _ := git("status", ".", "--porcelain"); changes != "" && !policy.IgnoreChanges {
		tag += "-dirty"
	}
	return tag, nil
}
