// Package host runs a test as a command on this machine.
package host

import (
	"context"
	"os"
	"slices"
	"time"

	"github.com/verify/verify/internal/executor"
	"github.com/verify/verify/internal/sys/shell"
	"github.com/verify/verify/internal/sys/watch"
	"github.com/verify/verify/pkg/result"
)

// Executor runs the tests that have the key host.
type Executor struct{}

// Place implements executor.Executor.
func (Executor) Place(executor.Test) executor.Place { return executor.OnHost }

// Accepts implements executor.Executor. --mode does not move a host command.
func (Executor) Accepts(test executor.Test) bool { return test.Host != nil }

// Check implements executor.Executor.
func (Executor) Check(test executor.Test) (executor.Requirements, error) {
	dir, err := folderOf(test)
	inputs := append(watch.Scripts(dir, test.Host.Command...), test.GuessInputs(dir)...)
	requires := executor.Requirements{Inputs: inputs, PortForwards: true, TakesArgs: true, LogSources: []string{test.Name}}
	if _, isRead := shell.ArgsFor(test.Host.Command, test.Args); !isRead {
		requires.Warnings = []string{shell.UnreadArgs}
	}
	return requires, err
}

// Run implements executor.Executor.
func (Executor) Run(ctx context.Context, test executor.Test, attempt executor.Attempt) (result.Verdict, error) {
	dir, err := folderOf(test)
	if err != nil {
		return result.Verdict{}, err
	}
	added, _ := shell.ArgsFor(test.Host.Command, test.Args) // Check has warned
	spec := command{Label: test.Name, Args: slices.Concat(test.Host.Command, added), Dir: dir, Timeout: time.Duration(test.Timeout)}
	for _, variable := range test.Host.Env {
		spec.Env = append(spec.Env, variable.Name+"="+variable.Value)
	}
	for _, variable := range slices.Concat(test.Env, test.ShardAndSecretEnv()) {
		spec.Env = append(spec.Env, variable.Name+"="+variable.Value)
	}
	return run(ctx, spec, attempt.Sink), nil
}

func folderOf(test executor.Test) (string, error) {
	dir := test.Beside("host.command", ".")
	if test.Host.Dir != "" {
		dir = test.Beside("host.dir", test.Host.Dir)
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return dir, test.Errorf("host.dir", "there is no folder %s", dir)
	}
	return dir, nil
}
