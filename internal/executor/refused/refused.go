// Package refused runs the tests that want the cluster to refuse objects.
package refused

import (
	"cmp"
	"context"
	"errors"
	"regexp"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/rights"
	"github.com/verify/verify/internal/executor"
	"github.com/verify/verify/internal/executor/check"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/source/pattern"
	"github.com/verify/verify/internal/source/textfile"
	"github.com/verify/verify/pkg/result"
)

// Executor runs the tests that have the key refused.
type Executor struct{}

// Place implements executor.Executor.
func (Executor) Place(executor.Test) executor.Place { return executor.OnHost }

// Accepts implements executor.Executor.
func (Executor) Accepts(test executor.Test) bool { return test.Refused != nil }

// Check implements executor.Executor.
func (Executor) Check(test executor.Test) (executor.Requirements, error) {
	files := check.NewFiles(test)
	all, objectsErr := readObjects(context.Background(), test, files)
	_, messageErr := readMessage(test)
	requires := executor.Requirements{Cluster: true, Inputs: files.Inputs}
	for _, object := range all {
		requires.Rights = append(requires.Rights, rights.OnObject(object).OrIn(test.Settings.Namespace).To("create", "patch"))
	}
	return requires, textfile.Join(objectsErr, messageErr)
}

func readMessage(test executor.Test) (*regexp.Regexp, error) {
	if test.IsUnfinished(test.Refused.Message) {
		return nil, nil
	}
	message, err := pattern.Compile(test.Refused.Message)
	if err != nil {
		return nil, test.Errorf("refused.message", "%v", err)
	}
	return message, nil
}

func readObjects(ctx context.Context, test executor.Test, files *check.Files) (all []manifest.Object, err error) {
	written := test.Refused
	if written.Inline == nil {
		all, err = files.Read(ctx, manifest.ReadUnnamed, "refused.file", written.File, written.Literal)
	} else {
		all, err = readInline(test)
	}
	for _, object := range all {
		object.SetNamespace(test.Settings.Mover.Follow(cmp.Or(object.GetNamespace(), written.Namespace)))
	}
	return all, err
}

func readInline(test executor.Test) ([]manifest.Object, error) {
	file := manifest.Inline(*test.Refused.Inline)
	if test.IsUnfinished(file.Text) {
		return nil, nil
	}
	all, err := manifest.ParseApplication(file)
	if problem, isPlaced := errors.AsType[*textfile.Problem](err); isPlaced {
		return nil, test.Errorf("refused.inline", "%s", problem.Message)
	}
	if err == nil && len(all) == 0 {
		err = errors.New("there is no object in it")
	}
	if err != nil {
		return nil, test.Errorf("refused.inline", "%v", err)
	}
	return all, nil
}

// Run implements executor.Executor.
func (Executor) Run(ctx context.Context, test executor.Test, attempt executor.Attempt) (result.Verdict, error) {
	return check.Run(ctx, test, attempt.Sink, func(ctx context.Context, clock *check.Clock) (result.Verdict, error) {
		all, objectsErr := readObjects(ctx, test, check.NewFiles(test))
		message, messageErr := readMessage(test)
		if err := textfile.Join(objectsErr, messageErr); err != nil {
			return check.Invalid(err), nil
		}
		client := attempt.Objects.For(attempt.Sink)
		refs := make([]objects.Ref, len(all))
		for i, object := range all {
			var err error
			if refs[i], err = client.RefOf(ctx, object); err != nil {
				return result.Verdict{}, err
			}
		}
		return clock.Poll(ctx, func(ctx context.Context) (check.Try, error) {
			answers := make([]answer, len(all))
			for i, object := range all {
				answers[i] = dryRun(ctx, client, refs[i], object)
			}
			return judge(answers, message), nil
		})
	})
}

// dryRun makes one request. The next try rides out a fault.
func dryRun(ctx context.Context, client objects.Client, r objects.Ref, object manifest.Object) answer {
	reply, err := kube.Attempt(ctx, func(ctx context.Context) error {
		_, err := client.SendDryRun(ctx, r, object)
		return err
	})
	return answer{kind: object.GetKind(), name: manifest.NameOrPrefix(object), err: err, warnings: reply.Warnings}
}
