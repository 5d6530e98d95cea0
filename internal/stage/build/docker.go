package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/verify/verify/internal/source/template"
	"github.com/verify/verify/internal/sys/fault"
	"github.com/verify/verify/internal/sys/tool"
	"github.com/verify/verify/internal/sys/watch"
	"github.com/verify/verify/pkg/config"
)

type dockerBuilder struct {
	*job
	config.DockerBuild
}

func (d dockerBuilder) path() string {
	if path := cmp.Or(d.Dockerfile, "Dockerfile"); !filepath.IsAbs(path) {
		return filepath.Join(d.dir, path)
	}
	return d.Dockerfile
}

func (d dockerBuilder) buildArgs() (map[string]string, error) {
	args := maps.Clone(d.required)
	for name, value := range d.BuildArgs {
		var err error
		if own, set := d.Vars[name]; value == nil && set {
			args[name] = own
		} else if value != nil {
			if args[name], err = template.Expand(*value, d.vars()); err != nil {
				return nil, fmt.Errorf("build argument %s: %w", name, err)
			}
		}
	}
	return args, nil
}

func (d dockerBuilder) scan() (dockerfile, map[string]string, error) {
	args, err := d.buildArgs()
	if err != nil {
		return dockerfile{}, nil, err
	}
	text, err := os.ReadFile(d.path())
	return scanDockerfile(string(text), args), args, err
}

func (d dockerBuilder) sources(ctx context.Context, h *hasher) (bool, error) {
	h.reads(watch.Path(d.path()))
	scanned, args, err := d.scan()
	if err != nil {
		return false, err
	}
	h.pairs(args)
	h.text("docker", d.Target, d.Network, fmt.Sprint(d.Squash, d.AddHost, d.Secrets))
	for _, base := range scanned.bases {
		// A base's ONBUILD steps may copy anything.
		if triggers, err := inspect(ctx, base, "{{len .Config.OnBuild}}"); err != nil || triggers != "0" {
			scanned.sources = []string{"."}
		}
	}
	complete := !d.NoCache && !d.PullParent && !scanned.unknowable && len(d.CLIFlags) == 0
	return complete, hashContext(h, d.dir, d.path(), scanned.sources)
}

// bases are those that the engine has, which are the ones that it would build on.
func (d dockerBuilder) bases(ctx context.Context) (string, error) {
	scanned, _, err := d.scan()
	var ids string
	for _, base := range scanned.bases {
		id, _ := inspect(ctx, base, "{{.Id}}") // empty if the engine lacks it
		ids += base + "=" + id + " "
	}
	return ids, err
}

func inspect(ctx context.Context, image, format string) (string, error) {
	return tool.Runner{}.Output(ctx, "docker", "image", "inspect", "--format", format, image)
}

func (d dockerBuilder) build(ctx context.Context) (string, error) {
	if len(d.platforms) <= 1 {
		id, err := d.buildFor(ctx, strings.Join(d.platforms, ""))
		if err != nil {
			return "", err
		} else if d.push {
			return d.pushFromEngine(ctx, id, d.tagged())
		}
		return id, d.tagInEngine(ctx, id)
	}
	var variants []variant
	for _, platform := range d.platforms {
		id, err := d.buildFor(ctx, platform)
		if err != nil {
			return "", err
		}
		digest, err := d.pushFromEngine(ctx, id, d.tagged()+"_"+strings.ReplaceAll(platform, "/", "_"))
		if err != nil {
			return "", err
		}
		pushed, err := d.fetch(ctx, d.repository+"@"+digest, platform)
		if err != nil {
			return "", err
		}
		variants = append(variants, variant{platform, pushed})
	}
	return d.pushVariants(ctx, variants)
}

// buildFor returns the id from a file, since a tag could be moved by another build.
func (d dockerBuilder) buildFor(ctx context.Context, platform string) (id string, err error) {
	scratch, err := os.MkdirTemp("", "verify-build-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	idFile := filepath.Join(scratch, "id")
	flags, err := d.flags(platform)
	if err != nil {
		return "", err
	}
	docker := tool.Runner{Sink: d.sink}
	if choice := d.local().UseBuildkit; len(d.Secrets) > 0 || d.SSH != "" || choice != nil && *choice {
		docker.Env = []string{"DOCKER_BUILDKIT=1"}
	} else if choice != nil {
		docker.Env = []string{"DOCKER_BUILDKIT=0"}
	}
	if err := docker.Run(ctx, slices.Concat([]string{"docker", "build", "--iidfile", idFile, "--tag", d.tagged()}, flags, []string{d.dir})...); err != nil {
		return "", err
	}
	text, err := os.ReadFile(idFile)
	return strings.TrimSpace(string(text)), err
}

func (d dockerBuilder) flags(platform string) ([]string, error) {
	args, err := d.buildArgs()
	flags := []string{"--file", d.path()}
	add := func(flag string, values ...string) {
		for _, value := range values {
			if value != "" {
				flags = append(flags, flag, value)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(args)) {
		add("--build-arg", name+"="+args[name])
	}
	for _, secret := range d.Secrets {
		if secret.Source != "" {
			add("--secret", "id="+secret.ID+",src="+d.Module.Resolve(d.Key, secret.Source))
		} else {
			add("--secret", "id="+secret.ID+",env="+cmp.Or(secret.Env, secret.ID))
		}
	}
	for _, from := range d.CacheFrom {
		add("--cache-from", map[bool]string{true: d.tagged(), false: from}[from == d.Image])
	}
	add("--platform", platform)
	add("--target", d.Target)
	add("--network", d.Network)
	add("--ssh", d.SSH)
	add("--add-host", d.AddHost...)
	flags = append(flags, "--force-rm", fmt.Sprint("--pull=", d.PullParent), fmt.Sprint("--no-cache=", d.NoCache))
	if d.Squash {
		flags = append(flags, "--squash")
	}
	return append(flags, d.CLIFlags...), err
}

// tagInEngine fails if the engine lacks the image.
func (j *job) tagInEngine(ctx context.Context, id string) error {
	for _, tag := range []string{j.pinned(id), j.tagged()} {
		if err := (tool.Runner{}).Run(ctx, "docker", "tag", id, tag); err != nil {
			return err
		}
	}
	return nil
}

var (
	pushedDigest = regexp.MustCompile(`digest: (sha256:[0-9a-f]{64})`)
	errTagMoved  = errors.New("another build moved the tag during the push")
)

func (j *job) pushFromEngine(ctx context.Context, id, tag string) (digest string, err error) {
	err = j.retryPush(ctx, func() error {
		if err := (tool.Runner{}).Run(ctx, "docker", "tag", id, tag); err != nil {
			return err
		}
		out, err := tool.Runner{}.Output(ctx, "docker", "push", tag)
		if failure, ok := errors.AsType[*fault.Error](err); ok {
			return fmt.Errorf("%w: %s", err, strings.Join(failure.LastLines, " "))
		} else if err != nil {
			return err
		}
		m := pushedDigest.FindStringSubmatch(out)
		if m == nil {
			return errors.New("`docker push` named no digest")
		}
		if known, err := inspect(ctx, id, "{{.Id}} {{.RepoDigests}}"); err != nil || !strings.Contains(known, m[1]) {
			return cmp.Or(err, errTagMoved)
		}
		digest = m[1]
		return nil
	})
	return digest, err
}
