package hooks

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/source/textfile"
	"github.com/verify/verify/internal/sys/tool"
	"github.com/verify/verify/pkg/config"
)

// Changing picks the hooks whose output replaces the manifests.
func Changing(hooks []config.HostHook) []config.HostHook {
	return slices.DeleteFunc(slices.Clone(hooks), func(hook config.HostHook) bool { return !hook.WithChange })
}

// Filter runs the hooks in order, each with the objects on its stdin. It returns what those with withChange have made of them.
func (r Runner) Filter(ctx context.Context, hooks []config.HostHook, objects []manifest.Object) ([]manifest.Object, error) {
	for _, hook := range hooks {
		if !tool.IsForThisSystem(hook) {
			continue
		}
		var input bytes.Buffer
		if err := manifest.Write(&input, objects); err != nil {
			return nil, err
		}
		runner := tool.Runner{Dir: r.Module.Resolve("", hook.Dir), Env: r.Env, IsUsers: true, Sink: r.Sink, Stdin: &input}
		var err error
		if hook.WithChange {
			objects, err = changed(ctx, runner, hook)
		} else {
			err = runner.Run(ctx, hook.Command...)
		}
		if err != nil {
			return nil, fmt.Errorf("a hook failed: %w", err)
		}
	}
	return objects, nil
}

func changed(ctx context.Context, runner tool.Runner, hook config.HostHook) ([]manifest.Object, error) {
	var output strings.Builder
	if err := runner.RunTo(ctx, &output, hook.Command...); err != nil {
		return nil, err
	}
	objects, err := manifest.ParseApplication(&textfile.File{Name: "the output of " + hook.Command[0], Text: output.String()})
	// The line itself is not shown, since such a hook often puts secrets in.
	if problem, isPlaced := errors.AsType[*textfile.Problem](err); isPlaced {
		return nil, fmt.Errorf("%s: %s", problem.Pos, problem.Message)
	}
	// Taken at its word, it would have a dev loop remove the application.
	if err == nil && len(objects) == 0 {
		err = fmt.Errorf("%s has withChange, and printed no manifests", hook.Command[0])
	}
	return objects, err
}
