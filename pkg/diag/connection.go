package diag

import (
	"errors"
	"net/http"
	"regexp"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/verify/verify/pkg/result"
)

// LoginPending ends the error of a request that still lacks its credentials, followed by a colon and the plugin's name.
const LoginPending = "the credential plugin is still running"

// Refused explains the error of an API call. The action reads like "create the Job".
func Refused(action string, err error, siblings Siblings) *result.Diagnosis {
	call := failedCall{action: action, message: err.Error()}
	if status, ok := errors.AsType[*apierrors.StatusError](err); ok {
		call.code, call.message = int(status.Status().Code), status.Error()
		if d := apply(admissionRules(), refusal{message: call.message, siblings: siblings}); d != nil {
			return d
		}
	}
	return apply(connectionRules(), call)
}

type failedCall struct {
	action  string
	message string
	// code is the HTTP status, or 0 if there was no answer.
	code int
}

var rbacDenial = regexp.MustCompile(`User "([^"]*)" cannot (\w+) resource "([^"]+)" in API group "([^"]*)"(?: in the namespace "([^"]+)")?`)

func connectionRules() []rule[failedCall] {
	return []rule[failedCall]{
		{
			Rule{
				"login-pending", result.Progressing, "The kubeconfig's credential plugin is still running, as when it waits for a login in a browser.",
				"Finish the login. It may take 10 minutes, which do not count towards --patience.",
			},
			func(c failedCall) *finding {
				_, plugin, isPending := strings.Cut(c.message, LoginPending+": ")
				return found("the credential plugin %s has not finished; it may want a login in a browser", plugin).when(isPending)
			},
		},
		{
			Rule{
				"credentials-rejected", result.Hopeless, "The credentials have expired, are unknown to the server, or could not be obtained.",
				"Log in to the cluster again, or renew the token or certificate in the kubeconfig.",
			},
			func(c failedCall) *finding {
				return found("cannot %s: the credentials are expired or invalid", c.action).citing(c.message).when(c.code == http.StatusUnauthorized ||
					containsAny(c.message, "getting credentials", "tls: expired certificate", "tls: bad certificate", "tls: certificate required"))
			},
		},
		{
			Rule{
				"forbidden", result.Hopeless, "The user lacks a right.",
				"Grant the right; `verify doctor --print-role` prints the Role that this config needs.",
			},
			func(c failedCall) *finding {
				m := rbacDenial.FindStringSubmatch(c.message)
				if m == nil {
					return nil
				}
				user, verb, resource, scope := m[1], m[2], m[3], "cluster-wide"
				if m[4] != "" {
					resource += "." + m[4]
				}
				if m[5] != "" {
					scope = "in namespace " + m[5]
				}
				return found("forbidden: %s may not %s %s %s", user, verb, resource, scope).citing(c.message)
			},
		},
		{
			Rule{
				"server-untrusted", result.Hopeless, "The API server's certificate does not fit the kubeconfig.",
				"Fetch the cluster's kubeconfig again; the cluster may have been recreated.",
			},
			func(c failedCall) *finding {
				return found("cannot %s: the API server's certificate is not trusted", c.action).citing(c.message).
					when(c.code == 0 && containsAny(c.message, "x509:", "HTTP response to HTTPS client"))
			},
		},
		{
			Rule{
				"server-unreachable", result.MayHeal, "The API server does not answer.",
				"Check that the cluster is running, that the context is the right one, and any VPN or proxy.",
			},
			func(c failedCall) *finding {
				return found("cannot %s: the API server is unreachable", c.action).citing(c.message).when(c.code == 0)
			},
		},
		{
			Rule{
				"server-unavailable", result.MayHeal, "The API server keeps answering 429 or 5xx.",
				"Check the control plane's health, or raise --patience to wait longer.",
			},
			func(c failedCall) *finding {
				return found("cannot %s: the API server is overloaded or failing", c.action).citing(c.message).
					when(c.code == http.StatusTooManyRequests || c.code >= http.StatusInternalServerError && !strings.Contains(c.message, "typed patch object"))
			},
		},
		{
			Rule{
				"request-refused", result.Hopeless, "The API server refused a request for another reason, such as an invalid field.",
				"`verify render` prints the manifests as they are sent, and with --tests the Jobs.",
			},
			func(c failedCall) *finding { return found("cannot %s: %s", c.action, c.message) },
		},
	}
}
