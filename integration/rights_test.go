//go:build integration

package integration

import (
	"strings"
	"testing"

	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

const plainRole = `
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: verify}
rules:
  - {apiGroups: [batch], resources: [jobs], verbs: [create, get, list, watch, delete]}
  - {apiGroups: [""], resources: [pods], verbs: [list, watch, delete]}
  - {apiGroups: [""], resources: [pods/log], verbs: [get]}
`

// grant makes the binary a service account with that Role, named verify, and nothing else.
func (p *project) grant(role string) {
	p.apply(role)
	rule := must(p.client.RbacV1().Roles(p.namespace).Get(p.Context(), "verify", metav1.GetOptions{})).Rules[0]
	resource, subresource, _ := strings.Cut(rule.Resources[0], "/")
	p.apply(`
		{apiVersion: v1, kind: ServiceAccount, metadata: {name: ci}}
		---
		{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: ci},
		 roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: verify}, subjects: [{kind: ServiceAccount, name: ci}]}`)
	question := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
		User: "system:serviceaccount:" + p.namespace + ":ci",
		ResourceAttributes: &authorizationv1.ResourceAttributes{
			Namespace: p.namespace, Verb: rule.Verbs[0], Group: rule.APIGroups[0], Resource: resource, Subresource: subresource,
		},
	}}
	p.await("the Role to take effect", func() bool {
		return must(p.client.AuthorizationV1().SubjectAccessReviews().Create(p.Context(), question, metav1.CreateOptions{})).Status.Allowed
	})
	token := must(p.client.CoreV1().ServiceAccounts(p.namespace).CreateToken(p.Context(), "ci", &authenticationv1.TokenRequest{}, metav1.CreateOptions{}))
	p.connectAs(p.server(), clientcmdapi.AuthInfo{Token: token.Status.Token})
}

func TestThePrintedRoleSuffices(t *testing.T) {
	p := newProject(t)
	p.tests(entry("good", "echo fine") + entry("stuck", "true", "pod: {serviceAccountName: absent}") + entry("slow", "sleep 600", "timeout: 12"))
	p.grant(p.run(0, "doctor", "--print-role").stdout.String())
	p.run(0, "doctor").says("ok +rights", `\? +namespace`).never("FAIL|warn")
	p.run(1, "--patience=3s").prints("good", "fine").diagnoses("error", "service-account-missing").never("warning|may not")
}

func TestRightsOnJobsPodsAndLogsAreEnough(t *testing.T) {
	t.Parallel()
	for name, role := range map[string]string{"watching": plainRole, "polling": strings.ReplaceAll(plainRole, "watch, ", "")} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			p.grant(role)
			p.tests(entry("good", "echo fine") + entry("bad", "exit 1") + "- {name: pull, container: {image: 'busybox:nope'}}")
			p.run(1).prints("good", "fine").diagnoses("error", "image-not-found").says("1 passed, 1 failed, 1 in error").never("warning")
			p.run(0, "doctor").says("warn +rights +may not list, watch events")
		})
	}
}

func TestPodSecurityWithoutEvents(t *testing.T) {
	p := newProject(t)
	p.labelNamespace("pod-security.kubernetes.io/enforce: restricted")
	p.grant(plainRole)
	p.script("true")
	p.run(3, "--patience=1s").diagnoses("error", "pod-not-created").says("probably because it violates PodSecurity")
}

func TestForbiddenNamesVerbAndResource(t *testing.T) {
	t.Parallel()
	for lack, role := range map[string]string{
		"create jobs.batch": strings.Replace(plainRole, "create, ", "", 1),
		"list pods":         strings.Replace(plainRole, "[list, ", "[", 1),
	} {
		t.Run(lack, func(t *testing.T) {
			p := newProject(t)
			p.grant(role)
			p.script("true")
			p.run(3).diagnoses("error", "forbidden").says("ci may not " + lack + " in namespace " + p.namespace).never("waiting")
			p.run(3, "doctor").says("FAIL +rights +may not " + lack)
		})
	}
}

func TestDoctor(t *testing.T) {
	p := newProject(t)
	p.run(0, "doctor").says("ok +connection", `ok +version +Kubernetes v1\.`, "ok +namespace", "ok +PodSecurity", "ok +quota", "ok +mesh", "ok +rights")
	p.run(3, "doctor", "-n", "absent").says(`FAIL +namespace +namespace "absent" does not exist`)
	p.labelNamespace("pod-security.kubernetes.io/enforce: restricted")
	p.quota("pods: '0', services: '5'")
	p.tests(entry("fit", "true", "podSecurity: restricted") + entry("unfit", "true"))
	p.run(3, "doctor").says("FAIL +PodSecurity +level restricted", " unfit: allowPrivilegeEscalation", "warn +quota +limits is used up.*\n +pods 0 of 0").never(" fit:|services")
}

func TestFromInsideAPod(t *testing.T) {
	p := newProject(t)
	p.needsLocalNode()
	p.script("echo nested")
	p.grant(p.run(0, "doctor", "--print-role").stdout.String())
	p.apply(`
		apiVersion: v1
		kind: Pod
		metadata: {name: ci}
		spec:
		  serviceAccountName: ci
		  restartPolicy: Never
		  volumes: [{name: binary, hostPath: {path: "` + binary() + `"}}, {name: project, hostPath: {path: "` + p.dir + `"}}]
		  containers:
		    - name: ci
		      image: busybox:1.35
		      command: [/verify]
		      workingDir: /project
		      volumeMounts: [{name: binary, mountPath: /verify}, {name: project, mountPath: /project}]`)
	pods := p.client.CoreV1().Pods(p.namespace)
	var phase corev1.PodPhase
	p.await("the pod to end", func() bool {
		phase = must(pods.Get(t.Context(), "ci", metav1.GetOptions{})).Status.Phase
		return phase == corev1.PodSucceeded || phase == corev1.PodFailed
	})
	p.wantMatches(string(phase)+"\n"+string(must(pods.GetLogs("ci", &corev1.PodLogOptions{}).DoRaw(t.Context()))),
		"^Succeeded", "context in-cluster, namespace "+p.namespace, `\[check\] nested`)
	p.wantNothingLeft()
}
