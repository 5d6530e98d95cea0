package job

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"

	"github.com/verify/verify/internal/executor/hold"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/k8sjob"
)

func TestWrapTest(t *testing.T) {
	request := hold.Request{InspectImage: func(_ context.Context, image string) (hold.ImageCommand, error) {
		if image != "known" {
			return hold.ImageCommand{}, errors.New("no route")
		}
		return hold.ImageCommand{Entrypoint: []string{"run", "$(LITERAL)"}, Cmd: []string{"all"}}, nil
	}}
	for _, test := range []struct{ container, overrides, want string }{
		{`{"image": "any", "command": ["own"], "args": ["$(NAME)"]}`, `{}`, "wrapper $$? own $(NAME)"},
		{`{"image": "known"}`, `{}`, "wrapper $$? run $$(LITERAL) all"},
		{`{"image": "known", "args": ["some"]}`, `{}`, "wrapper $$? run $$(LITERAL) some"},
		{`{"image": "any"}`, `{}`, "cannot be read from here: no route"},
		{`{"image": "known", "env": [{"name": "a.b"}]}`, `{}`, "sh may drop its variable a.b"},
		{`{"image": "known"}`, `{"spec": {"backoffLimit": 1}}`, "retries by itself"},
	} {
		plan, err := k8sjob.Compose(k8sjob.Spec{
			Name: "api", RunID: "run", Suffix: "x", Container: []byte(test.container), Overrides: []byte(test.overrides),
		})
		if err != nil {
			t.Fatal(err)
		}
		err = wrapTest(t.Context(), plan, []string{"wrapper", "$?"}, request)
		got := strings.Join(hold.ImageCommand{}.CommandLine(plan.Job.Spec.Template.Spec.Containers[0]), " ")
		if err != nil {
			got = err.Error()
		}
		if !strings.HasSuffix(got, test.want) {
			t.Errorf("%s: got %q, want %q", test.container, got, test.want)
		}
	}
}

func TestTakeOverDeadlines(t *testing.T) {
	for name, test := range map[string]struct {
		timeout      time.Duration
		ofJob, ofPod *int64
		want         diag.Ending
	}{
		"none":           {},
		"the timeout":    {time.Minute, new(int64(90)), nil, diag.Ending{Timeout: time.Minute}},
		"the Job's":      {time.Minute, new(int64(30)), new(int64(40)), diag.Ending{Deadline: 30 * time.Second}},
		"the pod's only": {0, nil, new(int64(40)), diag.Ending{Deadline: 40 * time.Second}},
	} {
		job := &batchv1.Job{}
		job.Spec.ActiveDeadlineSeconds, job.Spec.Template.Spec.ActiveDeadlineSeconds = test.ofJob, test.ofPod
		if got := takeOverDeadlines(job, test.timeout); got != test.want {
			t.Errorf("%s: got %+v, want %+v", name, got, test.want)
		}
		wantDeadline := int64((test.want.Timeout + test.want.Deadline + hold.Longest).Seconds())
		if *job.Spec.ActiveDeadlineSeconds != wantDeadline || job.Spec.Template.Spec.ActiveDeadlineSeconds != nil {
			t.Errorf("%s: the Job's deadline is %d, want %d and none on its pod", name, *job.Spec.ActiveDeadlineSeconds, wantDeadline)
		}
	}
}
