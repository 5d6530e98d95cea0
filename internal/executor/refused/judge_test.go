package refused

import (
	"errors"
	"regexp"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/verify/verify/pkg/diag"
)

func TestOnlyARefusalForThatReasonPasses(t *testing.T) {
	pods, namespaces := schema.GroupResource{Resource: "pods"}, schema.GroupResource{Resource: "namespaces"}
	forbidden := func(reason string) error { return apierrors.NewForbidden(pods, "privileged", errors.New(reason)) }
	rightly := forbidden("privileged containers are not allowed")
	for name, c := range map[string]struct {
		errs []error
		want diag.CheckTrouble
	}{
		"accepted":                  {[]error{nil}, diag.CheckUnmet},
		"one of two accepted":       {[]error{rightly, nil}, diag.CheckUnmet},
		"only its name matches":     {[]error{forbidden("exceeded quota")}, diag.CheckUnmet},
		"the user lacks the right":  {[]error{forbidden(`User "privileged" cannot create resource "pods"`)}, diag.CheckNotMade},
		"the webhook is down":       {[]error{apierrors.NewInternalError(errors.New(`failed calling webhook "privileged"`))}, diag.CheckNotMade},
		"no such namespace":         {[]error{apierrors.NewNotFound(namespaces, "privileged")}, diag.CheckNotMade},
		"a misspelt field":          {[]error{apierrors.NewBadRequest(`strict decoding error: unknown field "privileged"`)}, diag.CheckNotMade},
		"a name that none can have": {[]error{apierrors.NewBadRequest(`metadata.name: Invalid value: "privileged_"`)}, diag.CheckNotMade},
		"no answer":                 {[]error{errors.New("privileged: connection reset")}, diag.CheckNotMade},
	} {
		var answers []answer
		for _, err := range c.errs {
			answers = append(answers, answer{kind: "Pod", name: "privileged", err: err})
		}
		if got := judge(answers, regexp.MustCompile("privileged")).Found; got == nil || got.Trouble != c.want {
			t.Errorf("%s: got %+v, want trouble %v", name, got, c.want)
		}
	}
	if got := judge([]answer{{kind: "Pod", name: "privileged", err: rightly}}, regexp.MustCompile("privileged")).Found; got != nil {
		t.Errorf("the right refusal gave %+v", got)
	}
}
