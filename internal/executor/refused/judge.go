package refused

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/executor/check"
	"github.com/verify/verify/pkg/diag"
)

// answer is the API server's to the dry run of one object. Without an error, it has accepted that.
type answer struct {
	kind, name string
	err        error
	warnings   []string
}

// judge passes only if each object was refused for what it is, and with that message.
func judge(answers []answer, message *regexp.Regexp) check.Try {
	var unmet, unasked []string
	mayHeal := false
	for _, a := range answers {
		subject := strings.ToLower(a.kind) + "/" + a.name
		switch {
		case a.err == nil:
			unmet = append(unmet, subject+": wanted it refused, but it was accepted")
			for _, warning := range a.warnings {
				unmet = append(unmet, subject+": the server only warns: "+warning)
			}
		case !isAboutTheObject(a.err):
			unasked = append(unasked, fmt.Sprintf("%s was not checked by admission: %v", subject, a.err))
			mayHeal = mayHeal || kube.Transient(a.err)
		case !message.MatchString(a.reason()):
			unmet = append(unmet, fmt.Sprintf("%s was refused for another reason: wanted a match of `%s`, got: %s", subject, message, a.reason()))
		}
	}
	switch {
	case len(unasked) > 0:
		return check.Try{Found: check.Findings(diag.CheckNotMade, slices.Concat(unasked, unmet)), IsLast: !mayHeal}
	case len(unmet) > 0:
		return check.Try{Found: check.Findings(diag.CheckUnmet, unmet)}
	}
	return check.Try{}
}

// reason leaves out the object's name, which often says what the test is about, and so would match whatever the reason.
func (a answer) reason() string {
	named := regexp.MustCompile(`^\S+ "` + regexp.QuoteMeta(a.name) + `[^"]*" `)
	return named.ReplaceAllString(a.err.Error(), "")
}

// otherCauses are in the refusals that come before any policy has seen the object, or in place of its answer.
var otherCauses = regexp.MustCompile(strings.Join([]string{
	`User ".*" cannot `, `failed calling webhook`, `because it is being terminated`,
	`strict decoding error`, `failed to create typed patch object`, `cannot be handled as a`, `does not support dry run`,
	`metadata\.name: Invalid value`,
}, "|"))

func isAboutTheObject(err error) bool {
	_, isStatus := errors.AsType[*apierrors.StatusError](err)
	isOfAnotherKind := kube.Transient(err) || apierrors.IsUnauthorized(err) || apierrors.IsNotFound(err) ||
		apierrors.IsAlreadyExists(err) || apierrors.IsMethodNotSupported(err)
	return isStatus && !isOfAnotherKind && !otherCauses.MatchString(err.Error())
}
